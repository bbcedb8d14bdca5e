// Text boxes with suggestions. Choosing one fills the box and sends a "chosen" event.

function enliven(chooser) {
  const input = chooser.querySelector("[role=combobox]");
  const chosenPk = chooser.querySelector("[type=hidden]");
  const list = chooser.querySelector("[role=listbox]");
  const options = () => [...list.querySelectorAll("[role=option]")];
  let active = 0;
  let loading = Promise.resolve();
  let entered = false; // Enter is waiting for the suggestions, wherever the focus has gone since.

  function show(open) {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    if (!open) {
      list.replaceChildren();
      input.removeAttribute("aria-activedescendant");
    }
  }

  function activate(place) {
    const all = options();
    active = (place + all.length) % all.length;
    all.forEach((option, index) => option.setAttribute("aria-selected", index === active));
    input.setAttribute("aria-activedescendant", all[active]?.id ?? "");
  }

  async function suggest() {
    const typed = input.value;
    if (!typed.trim()) return show(false);
    const query = new URLSearchParams({ q: typed });
    if ("known" in chooser.dataset) query.set("known", "");
    const response = await fetch(`${chooser.dataset.source}?${query}`).catch(() => null);
    const found = response?.ok && !response.redirected ? await response.text() : "";
    if (input.value !== typed || !(entered || document.activeElement === input)) return;
    list.innerHTML = found;
    show(Boolean(found));
    activate(0);
  }

  function choose(option) {
    const detail = { ...option.dataset };
    input.value = detail.name;
    if (chosenPk) chosenPk.value = detail.pk;
    show(false);
    chooser.dispatchEvent(new CustomEvent("chosen", { detail, bubbles: true }));
  }

  input.addEventListener("input", () => {
    if (chosenPk) chosenPk.value = "";
    loading = suggest();
  });
  input.addEventListener("blur", () => show(false));
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      activate(active + step);
    } else if (event.key === "Escape") {
      show(false);
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      const typed = input.value;
      entered = true;
      await loading; // A quick typist means what was typed, and not what is still shown.
      entered = false;
      if (input.value === typed && options()[active]) choose(options()[active]);
    }
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Keep the focus.
  list.addEventListener("click", ({ target }) => {
    const option = target.closest("[role=option]");
    if (option) choose(option);
  });
}

document.querySelectorAll(".chooser").forEach(enliven);
