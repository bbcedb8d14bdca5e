// Plays one clip button at a time, and tells the server how long each has really played.

export class Player {
  #audio;
  #token;
  #needed;
  #changed;
  #button = null;
  #position = 0;
  #played = new Map();
  #reports = new Map();

  /** `needed` is how many seconds make a clip heard. `changed` is called with any problem. */
  constructor(form, needed, changed) {
    this.#audio = form.querySelector("audio");
    this.#token = form.elements.csrfmiddlewaretoken.value;
    this.#needed = needed;
    this.#changed = changed;
    for (const button of form.querySelectorAll("[data-clip]")) {
      this.#played.set(button, Number(button.dataset.seconds));
      this.#mark(button);
      button.addEventListener("click", () => this.#toggle(button));
      button.disabled = false; // Until now, a press would have done nothing.
    }
    this.#audio.addEventListener("timeupdate", () => this.#advance());
    this.#audio.addEventListener("pause", () => this.#audio.paused && this.stop());
    this.#audio.addEventListener("error", () => this.#fail());
    addEventListener("pagehide", () => this.stop());
  }

  /** Resolves once the server knows of everything that was played. */
  async stop() {
    const button = this.#button;
    if (button) {
      this.#count();
      this.#button = null;
      this.#audio.pause();
      button.setAttribute("aria-pressed", "false");
      button.style.removeProperty("--played");
      this.#report(button);
    }
    await Promise.all(this.#reports.values());
  }

  #toggle(button) {
    const again = button === this.#button;
    this.stop();
    if (again) return;
    this.#button = button;
    this.#position = 0;
    button.setAttribute("aria-pressed", "true");
    this.#audio.src = button.dataset.clip;
    this.#audio.play().catch((error) => error.name === "AbortError" || this.#fail());
    this.#changed();
  }

  #count() {
    const step = this.#audio.currentTime - this.#position;
    this.#position = this.#audio.currentTime;
    // A long step is a seek from the system's media controls.
    if (step > 0 && step < 2) this.#played.set(this.#button, this.#played.get(this.#button) + step);
  }

  #advance() {
    const button = this.#button;
    if (!button) return;
    this.#count();
    button.style.setProperty("--played", this.#position / (this.#audio.duration || Infinity));
    const due = this.#played.get(button) >= this.#needed && !button.classList.contains("heard");
    if (due && !this.#reports.has(button)) this.#report(button);
  }

  #report(button) {
    const seconds = this.#played.get(button).toFixed(1);
    const body = new URLSearchParams({ seconds, csrfmiddlewaretoken: this.#token });
    const report = fetch(button.dataset.clip, { method: "POST", body, keepalive: true })
      .then((response) => response.json())
      .then((answer) => {
        button.dataset.seconds = Math.max(answer.seconds, button.dataset.seconds);
        this.#mark(button);
        this.#changed();
      })
      .catch(() => this.#changed("The study cannot be reached. Please reload the page."))
      .finally(() => this.#reports.get(button) === report && this.#reports.delete(button));
    this.#reports.set(button, report);
  }

  #mark(button) {
    const seconds = Number(button.dataset.seconds);
    button.classList.toggle("heard", seconds > 0 && seconds >= this.#needed);
  }

  async #fail() {
    await this.stop();
    this.#changed("That clip could not be played. Try it again, or reload the page.");
  }
}
