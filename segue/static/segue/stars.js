// A rating that was not saved says so, and removing one leaves the keyboard on its stars.

for (const type of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(type, (event) => {
    const alert = event.target.closest(".rating")?.querySelector("[role=alert]");
    if (alert) alert.hidden = false;
  });
}

document.addEventListener("htmx:afterSettle", (event) => {
  if (document.activeElement === document.body) {
    event.target.querySelector(".stars button")?.focus({ preventScroll: true });
  }
});
