// A rating that was not saved says so, and removing one leaves the keyboard on its stars.

for (const type of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(type, (event) => {
    const alert = event.target.closest(".rating")?.querySelector("[role=alert]");
    if (alert) alert.hidden = false;
  });
}

document.addEventListener("click", (event) => {
  if (event.target.matches(".rating [value=remove]")) {
    event.target.form.querySelector(".stars button").focus();
  }
});
