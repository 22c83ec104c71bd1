// The parts of the side bar that never change.

import { button, chance, chip, chips, counted, digits, element, figures, odds, oddsHeading, percent, whole } from "./dom.js";

/** @typedef {import("./types.js").Follow} Follow */

/** @param {import("./types.js").View} view */
export function modelFigures(view) {
  const bits = view.entropy === null ? null : view.entropy / Math.LN2;
  return element(
    "div",
    figures([
      [whole(view.states), "states"],
      [whole(view.alphabet.length), "symbols"],
      [whole(view.edges), "edges"],
      [digits(view.meanLength), "mean length"],
      [digits(bits), "entropy, bits"],
    ]),
    view.unsolved !== null && element("p.note", `Traffic is simulated, because ${view.unsolved}.`),
  );
}

/**
 * A line of a list that traces its sequence, if the page holds all of that.
 * @param {string} figure
 * @param {import("./types.js").Tail<string> | null} tail
 * @param {Follow} follow
 * @param {import("./dom.js").Child[]} children
 */
export function entry(figure, tail, follow, ...children) {
  const action = tail?.skipped === 0 ? () => follow(tail.symbols) : null;
  return button(".entry", action, element("b", figure), element("span", ...children));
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
 * @param {import("./model.js").Automaton} automaton
 * @param {Follow} follow
 */
export function likeliestPanel(automaton, follow) {
  const entries = automaton.view.likeliest.map(({ sequence, logProb }) => {
    const tail = automaton.spell(sequence);
    const length = tail.skipped + tail.symbols.length;
    const shown = length === 0 ? "The empty sequence" : chips(tail, (place) => place < 20 || place >= length - 8);
    return entry(chance(logProb), tail, follow, shown);
  });
  return element("section", element("h2", "Likeliest sequences"), ...entries);
}

/** @param {import("./types.js").Fit} fit */
export function fitPanel(fit) {
  return element(
    "section",
    element("h2", `Fit to ${fit.name}`),
    figures([
      [whole(fit.sequences), "sequences"],
      [digits(fit.bits), "bits a symbol"],
      [fit.bits === null ? "–" : percent(fit.accuracy), "steps guessed"],
      [whole(fit.impossible), "impossible"],
    ]),
    element(
      "p.note",
      fit.bits !== null && `Fewer bits is better: a bigram model fitted to this very data needs ${digits(fit.bigramBits)}. `,
      fit.impossible > 0 && "Impossible sequences are left out of bits and guesses. ",
      fit.isTraining && "This is the model's training data, which flatters it.",
    ),
  );
}

/**
 * @param {import("./types.js").Fit} fit
 * @param {Follow} follow
 */
export function surprisesPanel(fit, follow) {
  const entries = fit.surprises.map(({ id, sequence, length, position, probability, count }) => {
    const { skipped, symbols } = sequence;
    const hasEnd = skipped + symbols.length === length;
    const tail = { skipped, symbols: hasEnd ? [...symbols, null] : symbols };
    const shown = chips(tail, (place) => place >= position - 4 && place <= position + 2, { marked: position, length: length + 1 });
    const others = count > 1 ? `, and ${whole(count - 1)} more with this step` : "";
    return entry(percent(probability), hasEnd ? sequence : null, follow, shown, element("span.note", `Sequence ${id}${others}`));
  });
  return element(
    "section",
    element("h2", "Most surprising sequences"),
    element("p.note", entries.length > 0 ? "Each has its least likely step marked, and that step's chance." : "Every step was certain."),
    ...entries,
  );
}

/** @param {import("./types.js").Differences} differences */
export function distanceFigures({ kl, hellinger }) {
  return figures([
    [kl === null ? "∞" : digits(kl), "KL, nats a sequence of A"],
    [digits(hellinger), "Hellinger, from 0 to 1"],
  ]);
}

/**
 * @param {import("./types.js").Differences} differences
 * @param {Follow} follow
 */
export function differencesPanel({ kl, count, places }, follow) {
  const entries = places.map(({ share, prefix, next }) => {
    const rows = next.map(({ symbol, probabilities }) => odds(chip(symbol), probabilities));
    const after = prefix.symbols.length > 0 && "After ";
    return entry(percent(share), prefix, follow, after, prefixChips(prefix), oddsHeading(), ...rows);
  });
  const measure = kl === null ? "the squared Hellinger distance, since B rules out some of A's sequences" : "KL";
  const note = `${whole(places.length)} of ${counted(count, "place")}, each with its share of ${measure}.`;
  return element(
    "section",
    element("h2", "Where they differ"),
    element("p.note", count === 0 ? "The models give every sequence the same probability." : note),
    ...entries,
  );
}
