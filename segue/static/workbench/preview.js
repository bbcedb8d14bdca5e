// The lists beside the tag editor, with their pins and blocks.

const UNREACHABLE = "The list could not be loaded. Your changes are still here.";

/** Put each part of an answer in its place, and let neighbours glide to their new ones. */
function show(panel, answer) {
  const items = () => [...panel.querySelectorAll(".neighbours [data-item]")];
  const before = new Map(items().map((row) => [row.dataset.item, row.offsetTop]));
  const parts = document.createElement("template");
  parts.innerHTML = answer;
  for (const part of parts.content.querySelectorAll("[data-into]")) {
    document.getElementById(part.dataset.into)?.replaceChildren(...part.childNodes);
  }
  if (!before.size || matchMedia("(prefers-reduced-motion)").matches) return;
  for (const row of items()) {
    const top = before.get(row.dataset.item);
    const from = top === undefined ? { opacity: 0 } : { translate: `0 ${top - row.offsetTop}px` };
    row.animate([{ ...from, offset: 0 }], { duration: 220, easing: "ease-out" });
  }
}

/** Returns a function that brings the panel up to date with the form. */
export function watchLists(panel) {
  const { elements } = panel.closest("form");
  let queue = Promise.resolve();
  let waiting = false;

  async function post(url, fields) {
    const body = new URLSearchParams(fields);
    for (const name of ["csrfmiddlewaretoken", "tag_changes", "place"]) {
      body.set(name, elements[name].value);
    }
    panel.ariaBusy = "true";
    const response = await fetch(url, { method: "POST", body }).catch(() => null);
    if (response && !response.redirected && (response.ok || response.status === 400)) {
      show(panel, await response.text());
      if (panel.querySelector("[data-retry]")) setTimeout(refresh, 1500);
    } else {
      document.getElementById("preview-summary").textContent = UNREACHABLE;
    }
    panel.ariaBusy = String(waiting);
  }

  // One request at a time. However far a slider moves meanwhile, one more follows.
  function refresh() {
    if (waiting) return;
    waiting = true;
    queue = queue.then(() => {
      waiting = false;
      return post(panel.dataset.preview);
    });
  }

  function override(target, action) {
    queue = queue.then(() => post(panel.dataset.pin, { target, action }));
    return queue;
  }

  panel.querySelector(".tabs").addEventListener("change", refresh);
  panel.addEventListener("chosen", ({ detail, target }) => {
    target.querySelector("input").value = "";
    override(detail.pk, "pin");
  });
  panel.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-action]")) return;
    const { item } = target.closest("[data-item]").dataset;
    await override(item, target.dataset.action);
    panel.querySelector(`[data-item="${item}"] button`)?.focus({ preventScroll: true });
  });
  return refresh;
}
