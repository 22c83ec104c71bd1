// The chart of sequence lengths.

import { element, gauge } from "./dom.js";
import { percent, whole } from "./format.js";

const MOST_BARS = 60;

/** The digits that fit along the axis of the narrowest side bar, with the gaps between numbers. */
const AXIS_DIGITS = 42;

/**
 * The first of 1, 2, 5, 10, 20 and so on that `suits`.
 * @param {(number: number) => boolean} suits
 */
function roundNumber(suits) {
  for (let power = 1; ; power *= 10) {
    const found = [power, 2 * power, 5 * power].find(suits);
    if (found) return found;
  }
}

/** @param {number[]} shares */
function sum(shares) {
  return shares.reduce((total, share) => total + share, 0);
}

/** @param {import("./types.js").Lengths} lengths */
export function lengthsPanel({ model, data }) {
  const width = roundNumber((lengths) => model.length <= MOST_BARS * lengths);
  const series = data ? [data, model] : [model];
  const bins = Array.from({ length: Math.ceil(model.length / width) }, (_, bin) =>
    series.map((shares) => sum(shares.slice(bin * width, (bin + 1) * width))),
  );
  const tallest = Math.max(...bins.flat());
  /** @param {number[]} shares */
  const describe = (shares) => (data ? `${percent(shares[0])} of the data, ${percent(shares[1])} of the model` : percent(shares[0]));
  const bars = bins.map((shares, bin) => {
    const bar = element("div", ...shares.map((share) => gauge("i", share / (tallest || 1))));
    const last = Math.min(model.length, (bin + 1) * width) - 1;
    bar.title = `Length ${bin * width}${last > bin * width ? ` to ${last}` : ""}: ${describe(shares)}`;
    return bar;
  });
  const ticks = AXIS_DIGITS / (whole(model.length).length + 2);
  const tick = roundNumber((lengths) => lengths % width === 0 && model.length <= ticks * lengths) / width;
  const beyond = series.map((shares) => Math.max(0, Number((1 - sum(shares)).toFixed(9))));
  return element(
    "section",
    element("h2", "Lengths"),
    element("div.histogram", ...bars),
    element("div.axis", ...bins.map((_, bin) => element("span", bin % tick === 0 && whole(bin * width)))),
    element(
      "p.note",
      data ? "Bars are the data and dark lines are the model. " : "",
      `The tallest is ${percent(tallest)}. Longer than ${whole(model.length - 1)}: ${describe(beyond)}.`,
    ),
  );
}
