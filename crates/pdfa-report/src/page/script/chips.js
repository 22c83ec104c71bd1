// Symbols, sequences and probabilities, as the side bar shows them.

import { page } from "./data.js";
import { button, element, gauge } from "./dom.js";
import { percent, whole } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */

const LABELS = new Map(page.labels);

/** @param {string} name */
function visibleName(name) {
  const shown = name
    .replace(/^ +| +$/g, (spaces) => "␣".repeat(spaces.length))
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, (code) => `\\u{${code.charCodeAt(0).toString(16)}}`);
  return shown || '""';
}

/**
 * Lets a line break after punctuation, which stands for spaces in many names.
 * @param {string} text
 */
function breakable(text) {
  return text.split(/(?<=[_./:+])(?=\w)/).flatMap((part, index) => (index > 0 ? [element("wbr"), part] : [part]));
}

/**
 * A symbol with nothing invisible in it, or with `null` the end of a sequence.
 * @param {string | null} name
 * @param {boolean} isMarked
 */
export function chip(name, isMarked = false) {
  const made = name === null ? element("span.chip.end", "end") : element("span.chip", ...breakable(visibleName(LABELS.get(name) ?? name)));
  made.classList.toggle("marked", isMarked);
  if (name !== null) made.title = visibleName(name);
  return made;
}

/**
 * The symbols at the places that `isShown`, and the size of each gap between them.
 * @param {import("./types.js").Tail<string | null>} tail
 * @param {(place: number) => boolean} isShown
 * @param {{ marked?: number, length?: number }} options `length` counts what `tail` lacks too.
 */
export function chips({ skipped, symbols }, isShown, { marked = -1, length = skipped + symbols.length } = {}) {
  const made = element("span");
  let next = 0;
  /** @param {number} place */
  const skipTo = (place) => {
    if (place > next) made.append(element("span.chip.gap", `… ${whole(place - next)} more …`));
    next = place + 1;
  };
  for (const [index, name] of symbols.entries()) {
    const place = skipped + index;
    // A gap of one would be longer than the symbol.
    if (isShown(place) || (place === next && (isShown(place + 1) || place + 1 === length))) {
      skipTo(place);
      made.append(chip(name, place === marked));
    }
  }
  skipTo(length);
  return made;
}

/**
 * A label, and a bar for its probability in each model. `null` is one that the page does not hold.
 * @param {Child} label
 * @param {(number | null)[]} probabilities
 * @param {(() => void) | null} action
 */
export function odds(label, probabilities, action = null) {
  const bars = probabilities.map((share) => gauge("span.bar", share ?? 0, share === null ? "–" : percent(share)));
  return button(".odds", action, element("span", label), element("span.bars", ...bars));
}

export function oddsHeading() {
  const headings = ["A", "B"].map((side) => element("span.bar.heading", side));
  return element("div.odds.heading", element("span"), element("span.bars", ...headings));
}

/**
 * The last few symbols of a prefix.
 * @param {import("./types.js").Tail<string>} tail
 */
export function prefixChips(tail) {
  const length = tail.skipped + tail.symbols.length;
  return length === 0 ? "At the start" : chips(tail, (place) => place >= length - 5);
}

/**
 * A line of a list: a figure, and what it is of.
 * @param {string} figure
 * @param {(() => void) | null} action
 * @param {Child[]} children
 */
export function entry(figure, action, ...children) {
  return button(".entry", action, element("b", figure), element("span", ...children));
}
