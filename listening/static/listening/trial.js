// Guides a participant through a trial. The server checks all of this again.

import { Player } from "./player.js";

const form = document.querySelector(".trial");
const hint = form.querySelector(".verdict [role=status]");
const submit = form.querySelector("[type=submit]");
const needed = Number(form.dataset.secondsToHear);
const player = form.querySelector("audio") && new Player(form, needed, update);

function lacking() {
  const unheard = [...form.querySelectorAll("[data-group]")]
    .filter((group) => needed && !group.querySelector(".heard"))
    .map((group) => group.dataset.group);
  if (unheard.length) {
    const names = new Intl.ListFormat("en-GB").format(unheard);
    return `Play at least ${needed} second${needed === 1 ? "" : "s"} of ${names}.`;
  }
  const { stars, most, least } = form.elements;
  if (stars) return stars.value ? "" : "Choose from one to five stars.";
  if (!most.value) return "Choose the most similar list.";
  return least.value ? "" : "Choose the least similar list.";
}

function update(problem) {
  const next = lacking();
  const text = problem || next || (form.elements.stars ? "" : summary());
  if (hint.textContent !== text) hint.textContent = text;
  submit.disabled = Boolean(next);
}

function summary() {
  const { most, least } = form.elements;
  return `List ${most.value} is the most similar, and list ${least.value} the least.`;
}

form.addEventListener("change", ({ target }) => {
  const opposite = form.elements[{ most: "least", least: "most" }[target.name]];
  for (const choice of opposite ?? []) {
    if (choice.value === target.value) choice.checked = false;
    else if (opposite.length === 2) choice.checked = true;
  }
  update();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await player?.stop();
  form.submit();
});

update();
