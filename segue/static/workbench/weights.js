// The tag editor. It keeps the unsaved changes as JSON in a hidden field of the form.

const FULL = 20;
const numberIn = (text) => (text === "" ? null : Number(text));
const rounded = (weight) => String(Math.round(weight * 10) / 10);

class Row {
  constructor(element) {
    const { name, edited, imported, derived } = element.dataset;
    this.element = element;
    this.name = name;
    this.slider = element.querySelector("input");
    this.was = this.edited = numberIn(edited);
    this.unedited = numberIn(imported) ?? numberIn(derived);
    this.source = imported === "" ? "from songs" : "imported";
  }

  get origin() {
    if ("ignored" in this.element.dataset) return "ignored";
    if (this.edited === null && this.unedited !== null) return this.source;
    return this.edited ? "edited" : "removed";
  }

  draw() {
    const { element, slider, name, unedited } = this;
    const weight = this.edited ?? unedited ?? 0;
    slider.value = weight;
    slider.ariaLabel = `Weight of ${name}`;
    element.dataset.origin = this.origin;
    element.classList.toggle("changed", this.edited !== this.was);
    element.classList.toggle("marked", this.edited !== null && unedited !== null);
    element.style.setProperty("--unedited", (unedited ?? 0) / FULL);
    element.querySelector("output").value = rounded(weight);
    element.querySelector(".badge").textContent = this.origin;
    const [reset, remove] = element.querySelectorAll("button");
    if (!reset) return;
    reset.disabled = this.edited === null;
    reset.ariaLabel = `Reset ${name}`;
    reset.title = unedited === null ? "" : `Back to ${rounded(unedited)}, ${this.source}`;
    remove.disabled = weight === 0;
    remove.ariaLabel = `Remove ${name}`;
  }
}

export function editWeights(editor, onChange) {
  const field = editor.querySelector("[name=tag_changes]");
  const list = editor.querySelector(".weights");
  const bar = editor.querySelector(".unsaved");
  const rows = new Map([...list.children].map((element) => [element.dataset.name, new Row(element)]));
  const added = new Set();

  function rowFor(name) {
    if (!rows.has(name)) {
      const element = editor.querySelector("template").content.firstElementChild.cloneNode(true);
      element.dataset.name = element.querySelector(".weight-name").textContent = name;
      list.prepend(element);
      rows.set(name, new Row(element));
      added.add(name);
    }
    return rows.get(name);
  }

  function set(row, weight) {
    row.edited = weight;
    row.draw();
    if (weight === null && added.delete(row.name)) {
      rows.delete(row.name);
      row.element.remove();
    }
  }

  function announce() {
    const changed = [...rows.values()].filter((row) => row.edited !== row.was);
    const changes = changed.map(({ name, edited, was }) => ({ name, weight: edited, was }));
    field.value = changes.length ? JSON.stringify(changes) : "";
    if (bar) {
      bar.hidden = !changes.length;
      bar.querySelector("output").value = `${changes.length} unsaved`;
    }
    onChange();
  }

  list.addEventListener("input", ({ target }) => {
    set(rows.get(target.closest("li").dataset.name), target.valueAsNumber);
    announce();
  });
  list.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const row = rows.get(target.closest("li").dataset.name);
    set(row, target.matches(".remove") && !added.has(row.name) ? 0 : null);
    (row.element.isConnected ? row.slider : editor.querySelector("#add-tag")).focus();
    announce();
  });
  editor.addEventListener("chosen", ({ detail, target }) => {
    const row = rowFor(detail.name);
    target.querySelector("input").value = "";
    if (row.edited ?? row.unedited) return row.slider.focus();
    set(row, FULL);
    announce();
  });
  bar?.querySelector(".discard").addEventListener("click", () => {
    rows.forEach((row) => set(row, row.was));
    announce();
  });

  rows.forEach((row) => row.draw());
  // A form that comes back with an error still has its changes.
  for (const { name, weight } of JSON.parse(field.value || "[]")) set(rowFor(name), weight);
  announce();
}
