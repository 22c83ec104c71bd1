// The flow chart, its slider and what is marked on it.

import { byId, element, fill, percent, whole } from "./dom.js";
import { Viewport } from "./viewport.js";

export class Chart {
  #canvas = byId("chart");
  #slider = /** @type {HTMLInputElement} */ (byId("detail"));
  #viewport = new Viewport(byId("viewport"), this.#canvas);
  #view;

  /**
   * @param {import("./types.js").View} view
   * @param {(state: number) => void} onChoose
   * @param {() => void} onRedraw
   */
  constructor(view, onChoose, onRedraw) {
    this.#view = view;
    this.#slider.oninput = () => {
      this.#draw();
      onRedraw();
    };
    this.#canvas.onclick = (event) => {
      const cell = /** @type {Element} */ (event.target).closest("[data-state]");
      if (cell) onChoose(Number(cell.getAttribute("data-state")));
    };
    byId("zoom-in").onclick = () => this.#viewport.zoom(1.3);
    byId("zoom-out").onclick = () => this.#viewport.zoom(1 / 1.3);
    byId("zoom-fit").onclick = () => this.#viewport.fit();
    new ResizeObserver(() => this.#open()).observe(document.body);
    this.show(view);
  }

  get level() {
    return this.#slider.valueAsNumber;
  }

  /** @param {import("./types.js").View} view */
  show(view, level = view.opening) {
    this.#view = view;
    this.#slider.max = String(view.levels.length - 1);
    this.#slider.value = String(level);
    this.#slider.disabled = view.levels.length === 1;
    this.#draw();
  }

  /**
   * Marks the steps of a sequence and a chosen state.
   * @param {string[]} keys
   * @param {number | null} state
   */
  mark(keys, state) {
    const traced = new Set(keys);
    this.#canvas.classList.toggle("tracing", traced.size > 0);
    for (const part of this.#canvas.querySelectorAll("[data-steps]")) {
      const steps = part.getAttribute("data-steps")?.split(" ") ?? [];
      part.classList.toggle("traced", steps.some((key) => traced.has(key)));
      part.classList.toggle("chosen", part.getAttribute("data-state") === String(state));
    }
    const focus = this.#canvas.querySelector(".chosen") ?? this.#canvas.querySelector(".traced");
    if (focus && state !== null) this.#viewport.reveal(focus);
  }

  #draw() {
    const level = this.#view.levels[this.level];
    // The SVG is pdfa's own, with every name escaped.
    this.#canvas.innerHTML = level.svg;
    fill(
      byId("coverage"),
      element("b", `${whole(level.states)} of ${whole(this.#view.states)}`),
      " states, with ",
      element("b", percent(level.stepShare)),
      " of all steps; ",
      element("b", percent(1 - level.hiddenMass)),
      " of sequences stay wholly inside",
    );
    this.#open();
  }

  #open() {
    this.#viewport.open(this.#canvas.querySelector(".start") ?? this.#canvas);
  }
}
