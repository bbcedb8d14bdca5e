// Keys for search as you type: "/" starts it, arrows move through suggestions, Escape closes them.

function setUp(box) {
  const input = box.querySelector("input");
  const panel = box.querySelector(".suggestions");
  const links = () => [...panel.querySelectorAll("a")];

  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      panel.hidden = false;
      const stops = [input, ...links()];
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    } else if (event.key === "Escape" && !panel.hidden) {
      event.preventDefault();
      input.focus();
      panel.hidden = true;
    }
  });
  panel.addEventListener("htmx:afterSwap", () => {
    panel.hidden = !box.contains(document.activeElement);
    box.querySelector("[role=status]").textContent = links().length
      ? `${links().length} suggestions. The arrow keys move through them.`
      : panel.textContent;
  });
  // Not on blur: Safari blurs the input before a click on a suggestion lands.
  for (const type of ["click", "keyup"]) {
    document.addEventListener(type, (event) => (panel.hidden ||= !box.contains(event.target)));
  }
}

document.querySelectorAll(".search").forEach(setUp);

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  document.querySelector(".search input").focus();
});
