// The page of an album or a song.

import { watchLists } from "./preview.js";
import { editWeights } from "./weights.js";

const tags = document.getElementById("tags");
const lists = document.getElementById("lists");
const form = tags.closest("form");
let saving = false;

editWeights(tags, lists ? watchLists(lists) : () => {});
form.addEventListener("submit", () => (saving = true));
addEventListener("beforeunload", (event) => {
  if (form.elements.tag_changes.value && !saving) event.preventDefault();
});
