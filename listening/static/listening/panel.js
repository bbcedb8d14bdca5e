// Keeps a study's panel up to date, and stops it from opening with settings that are not saved.

async function refresh() {
  const panel = document.querySelector(".study-panel[data-working]");
  if (!panel) return;
  const response = await fetch(panel.action).catch(() => null);
  if (response?.ok && !response.redirected) panel.outerHTML = await response.text();
  // An open study's settings are read-only, so the whole page changes.
  if (document.querySelector(".study-panel").dataset.state !== "draft") location.reload();
  else setTimeout(refresh, 700);
}

const settings = document.querySelector("#content-main form[id$=_form]");
const typed = () => String(new URLSearchParams(new FormData(settings)));
const saved = typed();

document.addEventListener("submit", (event) => {
  const warning = event.target.querySelector(".unsaved");
  if (warning && typed() !== saved) {
    event.preventDefault();
    warning.hidden = false;
  }
});

refresh();
