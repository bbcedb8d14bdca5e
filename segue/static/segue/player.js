// The page's one player. A [data-clip] button plays its song, and then the rest of its
// [data-queue]. A [data-play] button starts the list that it names.

const player = document.querySelector(".player");
const [audio, toggle, previous, next, close, link, byline, position, time] = [
  "audio",
  ".toggle",
  ".previous",
  ".next",
  ".close",
  ".player-song a",
  ".player-song span",
  "input",
  ".player-time",
].map((selector) => player.querySelector(selector));

let queue = [];
let current = null;
let opener = null;

const neighbor = (step) => queue[queue.indexOf(current) + step];

function play(song) {
  if (!song) return;
  if (current) current.ariaPressed = false;
  current = song;
  const { clip, page, title, artist } = song.dataset;
  link.href = page;
  link.textContent = title;
  byline.textContent = artist;
  previous.ariaDisabled = !neighbor(-1);
  next.ariaDisabled = !neighbor(1);
  player.hidden = false;
  audio.src = clip;
  resume();
  if (navigator.mediaSession) navigator.mediaSession.metadata = new MediaMetadata({ title, artist });
}

function resume() {
  if (audio.error) audio.load();
  // It is refused when another song is chosen meanwhile. A bad clip fires "error" as well.
  audio.play().catch(showState);
}

function pauseOrResume() {
  if (audio.paused) resume();
  else audio.pause();
}

function showState() {
  current.ariaPressed = !audio.paused;
  toggle.ariaLabel = audio.paused ? "Play" : "Pause";
  player.classList.toggle("playing", !audio.paused);
}

function showPosition() {
  const seconds = Math.floor(audio.currentTime);
  position.max = Math.floor(audio.duration) || 30;
  position.value = seconds;
  time.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  position.ariaValueText = `${seconds} of ${position.max} seconds`;
}

function skipBrokenClip() {
  if (neighbor(1)) return play(neighbor(1));
  audio.pause();
  showState();
  byline.textContent = "This clip cannot be played.";
}

function dismiss() {
  audio.pause();
  player.hidden = true;
  opener.focus();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-clip], [data-play]");
  if (!button) return;
  opener = button;
  if (button === current && !player.hidden) return pauseOrResume();
  const list = button.dataset.play
    ? document.getElementById(button.dataset.play)
    : button.closest("[data-queue]");
  queue = list ? [...list.querySelectorAll("[data-clip]")] : [button];
  play(button.dataset.play ? queue[0] : button);
});

const shortcuts = {
  k: pauseOrResume,
  n: () => play(neighbor(1)),
  p: () => play(neighbor(-1)),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=range]), textarea, select");
  if (player.hidden || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && player.contains(event.target)) dismiss();
  else shortcuts[event.key]?.();
});

toggle.addEventListener("click", shortcuts.k);
next.addEventListener("click", shortcuts.n);
previous.addEventListener("click", shortcuts.p);
close.addEventListener("click", dismiss);
position.addEventListener("input", () => (audio.currentTime = position.value));
audio.addEventListener("play", showState);
audio.addEventListener("pause", showState);
audio.addEventListener("timeupdate", showPosition);
audio.addEventListener("ended", shortcuts.n);
audio.addEventListener("error", skipBrokenClip);
navigator.mediaSession?.setActionHandler("nexttrack", shortcuts.n);
navigator.mediaSession?.setActionHandler("previoustrack", shortcuts.p);
