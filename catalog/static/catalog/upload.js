// Refuse files that are too large before any of their bytes are sent.
const input = document.querySelector("input[data-most-bytes]");

input.addEventListener("change", () => {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(bytes > Number(input.dataset.mostBytes) ? input.dataset.tooLarge : "");
  input.reportValidity();
});
