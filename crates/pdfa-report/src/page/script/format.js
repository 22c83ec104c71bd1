// Numbers as text.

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

/** @param {number} value */
export function pValue(value) {
  return value < 1e-300 ? "p < 1e-300" : `p = ${value < 1e-3 ? value.toExponential(0) : Number(value.toPrecision(2))}`;
}

/** @type {[string, number][]} */
const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]];

/**
 * To one digit of its largest unit.
 * @param {number} seconds
 */
export function roundDuration(seconds) {
  const size = UNITS.find((unit) => seconds >= unit[1])?.[1] ?? 1;
  return size * Number((seconds / size).toPrecision(1));
}

/**
 * In its two largest units, as in `3 d 4 h`.
 * @param {number} seconds
 */
export function duration(seconds) {
  if (seconds < 60) return `${digits(seconds)} s`;
  const index = UNITS.findIndex(([, size]) => seconds >= size);
  const [[large, size], [small, step]] = UNITS.slice(index);
  const steps = Math.round(seconds / step);
  const rest = steps % (size / step);
  return `${whole(Math.floor((steps * step) / size))} ${large}${rest > 0 ? ` ${rest} ${small}` : ""}`;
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
