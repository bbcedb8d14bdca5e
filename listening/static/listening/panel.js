// Keeps a study's panel up to date while it is being prepared.

async function refresh() {
  const panel = document.querySelector(".study-panel[data-working]");
  if (!panel) return;
  const response = await fetch(panel.action).catch(() => null);
  if (response?.ok && !response.redirected) panel.outerHTML = await response.text();
  // An open study's settings are read-only, so the whole page changes.
  if (document.querySelector(".study-panel").dataset.state !== "draft") location.reload();
  else setTimeout(refresh, 700);
}

refresh();
