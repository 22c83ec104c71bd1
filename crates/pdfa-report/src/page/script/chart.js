// The flow chart: which drawing is shown, its slider, and its boxes as buttons.

import { byId, element, fill } from "./dom.js";
import { percent, whole } from "./format.js";
import { applyMarks, keysOf } from "./marks.js";
import { middle, Viewport } from "./viewport.js";
import { WaitColours } from "./waits.js";

/** @typedef {import("./types.js").Drawing} Drawing */

/**
 * How many of `keys` a drawing leaves out.
 * @param {Drawing} drawing
 * @param {string[]} keys
 */
export function missingFrom(drawing, keys) {
  const drawn = new Set(drawing.steps);
  return keys.filter((key) => !drawn.has(key)).length;
}

export class Chart {
  #canvas = byId("chart");
  #slider = /** @type {HTMLInputElement} */ (byId("detail"));
  #viewport = new Viewport(byId("viewport"), this.#canvas);
  #view;
  #drawing;
  #colours;
  /** The steps of the level last asked for, by which the other model's level is chosen. */
  #detail;

  /**
   * @param {import("./types.js").View} view
   * @param {(state: number, byKeyboard: boolean) => void} onChoose
   * @param {() => void} onSlide
   */
  constructor(view, onChoose, onSlide) {
    this.#view = view;
    this.#drawing = view.levels[view.opening];
    this.#detail = this.#drawing.steps.length;
    this.#colours = view.waits && new WaitColours(view.waits);
    this.#slider.oninput = () => {
      this.show(this.#view.levels[this.#slider.valueAsNumber]);
      onSlide();
    };
    /** @param {Event} event */
    const choose = (event) => {
      const cell = /** @type {Element} */ (event.target).closest("[data-state]");
      if (cell) onChoose(Number(cell.getAttribute("data-state")), event.type === "keydown");
    };
    this.#canvas.onclick = choose;
    this.#canvas.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(event);
    };
    this.#canvas.addEventListener("focusin", ({ target }) => {
      if (target instanceof Element && target.matches(":focus-visible")) this.#viewport.reveal([target]);
    });
    byId("zoom-in").onclick = () => this.#viewport.zoom(1.3);
    byId("zoom-out").onclick = () => this.#viewport.zoom(1 / 1.3);
    byId("zoom-fit").onclick = () => this.#viewport.fit();
    this.#draw();
    this.#viewport.open(this.#start);
  }

  get drawing() {
    return this.#drawing;
  }

  /** The level nearest to the detail that the reader asked for. */
  get level() {
    /** @param {Drawing} level */
    const distance = (level) => Math.abs(level.steps.length - this.#detail);
    return this.#view.levels.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  }

  /**
   * Draws another model in the same detail.
   * @param {import("./types.js").View} view
   */
  switchTo(view) {
    this.#view = view;
    this.#redraw(this.level, false);
  }

  /** @param {Drawing} drawing One of this model's. */
  show(drawing) {
    if (this.#view.levels.includes(drawing)) this.#detail = drawing.steps.length;
    if (drawing !== this.#drawing) this.#redraw(drawing, true);
  }

  /**
   * Of the drawings that lack the fewest of `vital` and then of `keys`, the one that changes least.
   * @param {string[]} vital
   * @param {string[]} keys
   */
  bestFor(vital, keys) {
    const { levels, closeUps } = this.#view;
    const { level } = this;
    const others = [...levels.slice(levels.indexOf(level) + 1), ...closeUps].sort((a, b) => a.steps.length - b.steps.length);
    const richer = others.filter((drawing) => drawing.steps.length >= level.steps.length);
    const candidates = [level, this.#drawing, ...richer, ...others];
    const costs = candidates.map((drawing) => missingFrom(drawing, vital) * (keys.length + 1) + missingFrom(drawing, keys));
    return candidates[costs.indexOf(Math.min(...costs))];
  }

  /**
   * @param {import("./marks.js").Marks} marks
   * @param {boolean} goesThere
   */
  mark(marks, goesThere) {
    const { place, context } = applyMarks(this.#canvas, this.#viewport.scale, marks);
    if (!goesThere) return;
    const scale = this.#viewport.scale;
    this.#viewport.present(place, context);
    // Where there is room for a note depends on the scale.
    if (this.#viewport.scale !== scale) this.#viewport.reveal(applyMarks(this.#canvas, this.#viewport.scale, marks).place);
  }

  /** @param {number | null} state */
  choose(state) {
    for (const cell of this.#cells) cell.classList.toggle("chosen", cell.getAttribute("data-state") === String(state));
  }

  /** Brings a box of the chosen state into view. */
  revealChosen() {
    const [nearest] = this.#fromMiddle(this.#cells.filter((cell) => cell.matches(".chosen")));
    if (nearest) this.#viewport.reveal([nearest]);
  }

  get #cells() {
    return [...this.#canvas.querySelectorAll(".cell")];
  }

  get #start() {
    return /** @type {Element} */ (this.#canvas.querySelector(".start"));
  }

  /**
   * Each drawing has a layout of its own, so the box nearest the middle is held in place.
   * @param {Drawing} drawing
   * @param {boolean} isSameModel
   */
  #redraw(drawing, isSameModel) {
    const kept = new Set(isSameModel ? drawing.steps : []);
    const survivors = this.#cells.filter((cell) => cell.matches(".start") || (!cell.matches(".junction") && kept.has(keysOf(cell)[0])));
    const [anchor] = this.#fromMiddle(survivors);
    const before = middle(anchor.getBoundingClientRect());
    this.#drawing = drawing;
    this.#draw();
    if (this.#viewport.isUntouched) return this.#viewport.open(this.#start);
    const heir = anchor.matches(".start") ? this.#start : this.#cells.find((cell) => keysOf(cell).includes(keysOf(anchor)[0]));
    const after = middle((heir ?? this.#start).getBoundingClientRect());
    this.#viewport.pan(before.x - after.x, before.y - after.y);
    this.#viewport.reveal(this.#fromMiddle(this.#cells).slice(0, 1));
  }

  /** @param {Element[]} cells */
  #fromMiddle(cells) {
    const centre = middle(byId("viewport").getBoundingClientRect());
    const points = cells.map((cell) => ({ cell, ...middle(cell.getBoundingClientRect()) }));
    /** @param {{ x: number, y: number }} point */
    const distance = ({ x, y }) => Math.hypot(x - centre.x, y - centre.y);
    return points.sort((a, b) => distance(a) - distance(b)).map((point) => point.cell);
  }

  #draw() {
    const [drawing, { levels, states }] = [this.#drawing, this.#view];
    // The SVG is pdfa's own, with every name escaped.
    this.#canvas.innerHTML = drawing.svg;
    for (const cell of this.#cells) {
      cell.setAttribute("role", "button");
      cell.setAttribute("tabindex", "0");
    }
    this.#colours?.paint(this.#canvas);
    this.#slider.max = String(levels.length - 1);
    this.#slider.value = String(levels.includes(drawing) ? levels.indexOf(drawing) : this.#view.opening);
    this.#slider.disabled = levels.length === 1;
    fill(
      byId("coverage"),
      element("b", `${whole(drawing.states)} of ${whole(states)}`),
      " states, with ",
      element("b", percent(drawing.stepShare)),
      " of all steps; ",
      element("b", percent(1 - drawing.hiddenMass)),
      " of sequences stay wholly inside",
    );
  }
}
