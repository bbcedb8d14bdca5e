// A method's form: shows the chosen algorithm's parameters, and plots the tag formula with them.

const plot = document.getElementById("plot");
let newest = 0;

async function update() {
  const algorithm = document.getElementById("id_algorithm")?.value ?? plot.dataset.algorithm;
  const query = new URLSearchParams({ algorithm });
  for (const fieldset of document.querySelectorAll("fieldset.parameters")) {
    fieldset.hidden = !fieldset.classList.contains(`of-${algorithm}`);
    for (const input of fieldset.hidden ? [] : fieldset.querySelectorAll("input")) {
      query.set(input.name, input.value);
    }
  }
  const mine = ++newest;
  const response = algorithm && (await fetch(`${plot.dataset.url}?${query}`));
  const drawing = response.ok && !response.redirected ? await response.text() : "";
  if (mine === newest) {
    plot.innerHTML = drawing;
    plot.hidden = !drawing;
  }
}

if (plot) {
  plot.closest("form").addEventListener("input", ({ target }) => {
    if (target.matches("#id_algorithm, .parameters input")) update();
  });
  update();
}
