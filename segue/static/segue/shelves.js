// Sliders get buttons while they overflow, and a cover that fails to load gives way to its sleeve.

for (const slider of document.querySelectorAll(".slider")) {
  const keys = slider.closest(".shelf").querySelector(".shelf-keys");
  const [back, on] = keys.children;
  const update = () => {
    const room = slider.scrollWidth - slider.clientWidth;
    keys.hidden = room < 2;
    back.ariaDisabled = slider.scrollLeft < 2;
    on.ariaDisabled = slider.scrollLeft > room - 2;
  };
  back.addEventListener("click", () => slider.scrollBy(-0.8 * slider.clientWidth, 0));
  on.addEventListener("click", () => slider.scrollBy(0.8 * slider.clientWidth, 0));
  slider.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(update).observe(slider);
}

function showSleeve(image) {
  if (!image.matches?.(".cover.pictured img")) return;
  image.parentElement.classList.remove("pictured");
  image.src = image.dataset.sleeve;
}

document.addEventListener("error", (event) => showSleeve(event.target), true);
for (const image of document.images) {
  if (image.complete && !image.naturalWidth) showSleeve(image);
}
