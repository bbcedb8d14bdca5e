// Parts of the front page that load after it, once or every few seconds.

// Each answer has a fresh form token, which is no reason to redraw.
const withoutTokens = (html) => html.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");

async function keepFresh(part, shown = "") {
  if (!document.hidden || !shown) {
    const response = await fetch(part.dataset.refresh).catch(() => null);
    if (response?.redirected) return; // The session has ended.
    const html = response?.ok ? await response.text() : shown;
    if (withoutTokens(html) !== withoutTokens(shown)) {
      const focused = part.contains(document.activeElement) && document.activeElement.id;
      part.innerHTML = shown = html;
      if (focused) document.getElementById(focused)?.focus();
    }
  }
  if (part.dataset.every) setTimeout(keepFresh, 1000 * part.dataset.every, part, shown);
}

document.querySelectorAll("[data-refresh]").forEach((part) => keepFresh(part));
