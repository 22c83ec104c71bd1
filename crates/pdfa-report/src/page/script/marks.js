// Marks a sequence's way on the chart, and points out one place on it.

import { element } from "./dom.js";
import { counted } from "./format.js";

/**
 * @typedef {object} Marks
 * @property {import("./model.js").Move[] | null} way The possible moves of a sequence, if there is one.
 * @property {number} [skipped] The steps before those, which the page does not hold.
 * @property {number} reached How many of them lead up to the place, or to the end of the way.
 * @property {boolean} [isTaken] If one step of the sequence is pointed out, whether it is on the way.
 * @property {Map<string, string>} tones By key, the class of each step that is pointed out.
 * @property {import("./dom.js").Child[]} note What to say at the place, if anything.
 */

const TONES = ["odd", "up", "down", "picked"];

/** The pixels between a note and its box. */
const NOTE_GAP = 10;

/**
 * @param {Element} part
 * @param {string} attribute
 * @returns {string[]}
 */
export function keysOf(part, attribute = "data-steps") {
  return part.getAttribute(attribute)?.match(/\S+/g) ?? [];
}

/**
 * Returns the parts to bring into view: the place, and what belongs with it.
 * @param {HTMLElement} canvas
 * @param {number} scale
 * @param {Marks} marks
 */
export function applyMarks(canvas, scale, { way, skipped = 0, reached, isTaken, tones, note }) {
  const keys = way?.map((move) => move.key) ?? [];
  const [taken, entered] = [new Set(keys), new Set(way?.map((move) => String(move.target)))];
  // Of the ends of one state, only that after the last symbol is on the way.
  const lastSymbol = way?.filter((move) => move.name !== null).at(-1)?.key ?? "";
  /** @type {(part: Element) => string[]} */
  const stepsOf = (part) => (way && part.hasAttribute("data-after") && !keysOf(part, "data-after").includes(lastSymbol) ? [] : keysOf(part));
  const start = /** @type {Element} */ (canvas.querySelector(".start"));
  entered.add(start.getAttribute("data-state") ?? "");

  canvas.classList.toggle("tracing", way !== null);
  for (const part of canvas.querySelectorAll("[data-steps]")) {
    const [steps, isJunction] = [stepsOf(part), part.matches(".junction")];
    const isPassed = isJunction ? entered.has(part.getAttribute("data-state") ?? "") : steps.some((key) => taken.has(key));
    // The start, and the arrow from it to its state's dot, have no step.
    part.classList.toggle("traced", way !== null && (isPassed || part === start || part.matches('.arrow[data-steps=""]')));
    const tone = isJunction || part.matches(".joining") ? undefined : steps.map((key) => tones.get(key)).find(Boolean);
    for (const name of TONES) part.classList.toggle(name, name === tone);
  }

  const cells = [...canvas.querySelectorAll(".cell.traced:not(.junction)")];
  /** @param {string} key */
  const cellOf = (key) => cells.find((cell) => stepsOf(cell).includes(key));
  let drawn = isTaken ? reached + 1 : reached;
  while (drawn > 0 && !cellOf(keys[drawn - 1])) drawn--;
  const box = (drawn > 0 && cellOf(keys[drawn - 1])) || start;
  const pointedOut = [...canvas.querySelectorAll(TONES.map((tone) => `svg .${tone}`).join())];
  const context = pointedOut.length > 0 || note.length > 0 ? [...pointedOut, cellOf(keys[drawn - 2]) ?? box] : [start, ...cells];

  canvas.querySelector(".callout")?.remove();
  if (!way && pointedOut.length > 0) return { place: [canvas.querySelector(`.cell[data-steps~="${[...tones.keys()][0]}"]`) ?? box], context: pointedOut };
  if (note.length === 0) return { place: [box], context };
  const undrawn = reached - drawn + (drawn === 0 ? skipped : 0);
  const gap = undrawn > 0 && element("p.note", `After ${counted(undrawn, "step")} not drawn:`);
  const callout = canvas.appendChild(element("div.callout", gap, ...note));
  // A state's steps leave from its dot, which may be far from the box.
  const dot = isTaken === undefined && drawn === reached && canvas.querySelector(`.junction[data-state="${box.getAttribute("data-state")}"]`);
  placeBeside(callout, dot || box, scale, [...cells, ...pointedOut].flatMap(footprint));
  return { place: [dot || box, callout], context };
}

/**
 * Where a part is in the window. An arrow is a string of points.
 * @param {Element} part
 */
function footprint(part) {
  const path = part.querySelector("path");
  if (!path) return [part.getBoundingClientRect()];
  const [length, matrix] = [path.getTotalLength(), path.getScreenCTM() ?? undefined];
  const points = Array.from({ length: Math.ceil(length / 40) }, (_, index) => path.getPointAtLength(40 * index));
  return points.map((point) => DOMRect.fromRect(DOMPoint.fromPoint(point).matrixTransform(matrix)));
}

/**
 * Puts `callout` on the side of `box` where it hides the least of `lit`.
 * @param {HTMLElement} callout
 * @param {Element} box
 * @param {number} scale
 * @param {DOMRect[]} lit
 */
function placeBeside(callout, box, scale, lit) {
  const { left, right, top, bottom } = box.getBoundingClientRect();
  const { x: originX, y: originY, width, height } = callout.getBoundingClientRect();
  const [gap, line] = [NOTE_GAP * scale, (top + bottom) / 2];
  const room = /** @type {Element} */ (callout.closest("#viewport")).clientWidth;
  const beside = [line - height / 2, top - scale, bottom + scale - height].flatMap((y) => [
    { side: "right", x: right + gap, y },
    { side: "left", x: left - gap - width, y },
  ]);
  const stacked = [
    { side: "below", x: (left + right - width) / 2, y: bottom + gap },
    { side: "above", x: (left + right - width) / 2, y: top - gap - height },
  ];
  const spots = right - left + 3 * gap + width < room ? [...beside, ...stacked] : stacked;
  /** @param {{ x: number, y: number }} spot */
  const hidden = ({ x, y }) => lit.filter((rect) => rect.left < x + width && x < rect.right && rect.top < y + height && y < rect.bottom).length;
  const best = spots.reduce((a, b) => (hidden(b) < hidden(a) ? b : a));
  callout.classList.add(best.side);
  callout.style.translate = `${(best.x - originX) / scale}px ${(best.y - originY) / scale}px`;
  callout.style.setProperty("--line", `${(line - best.y) / scale}px`);
}
