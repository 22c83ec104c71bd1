// Elements and numbers. Text only ever enters the page as text nodes.

/** @typedef {Node | string | null | false} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector A tag and its classes, as in `span.chip.end`.
 * @param {Child[]} children
 */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return fill(made, ...children);
}

/**
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return parent;
}

/**
 * A button, or with no action a plain block that looks the same.
 * @param {string} classes
 * @param {(() => void) | null} action
 * @param {Child[]} children
 */
export function button(classes, action, ...children) {
  const made = element((action ? "button" : "div") + classes, ...children);
  made.onclick = action;
  return made;
}

/**
 * An element whose style sheet rule draws `share`, from 0 to 1.
 * @param {string} selector
 * @param {number} share
 * @param {Child[]} children
 */
export function gauge(selector, share, ...children) {
  const made = element(selector, ...children);
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

/** @param {[value: string, meaning: string][]} pairs */
export function figures(pairs) {
  return element("div.figures", ...pairs.map(([value, meaning]) => element("div", element("b", value), meaning)));
}

/**
 * A symbol with nothing invisible in it, or with `null` the end of a sequence.
 * @param {string | null} name
 * @param {boolean} isMarked
 */
export function chip(name, isMarked = false) {
  const shown = name
    ?.replace(/^ +| +$/g, (spaces) => "␣".repeat(spaces.length))
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, (code) => `\\u{${code.charCodeAt(0).toString(16)}}`);
  const made = element(name === null ? "span.chip.end" : "span.chip", name === null ? "end" : shown || '""');
  made.classList.toggle("marked", isMarked);
  made.title = shown ?? "";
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
    if (isShown(place) || (place === next && isShown(place + 1))) {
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
  return element("div.odds", element("span"), element("span.bars", ...headings));
}

/** @param {number} value */
export function whole(value) {
  return value.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | null} value */
export function digits(value) {
  if (value === null) return "–";
  if (value > 0 && value < 1e-4) return value.toExponential(1);
  // Adding zero turns -0 into 0.
  return (value + 0).toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/**
 * Never rounds to all or nothing.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 1e-5) return share.toExponential(1);
  if (share > 0.999 && share < 1) return ">99.9%";
  const maximumSignificantDigits = share > 0.99 ? 3 : 2;
  return `${(100 * share + 0).toLocaleString("en-US", { maximumSignificantDigits })}%`;
}

/**
 * Also shows a probability too small for a float.
 * @param {number} logProb
 */
export function chance(logProb) {
  if (logProb > -700 || logProb === -Infinity) return percent(Math.exp(logProb));
  const exponent = Math.floor(logProb / Math.LN10);
  return `${(10 ** (logProb / Math.LN10 - exponent)).toFixed(1)}e${exponent}`;
}
