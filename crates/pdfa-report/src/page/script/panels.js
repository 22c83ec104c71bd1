// The parts of the side bar that never change.

import { chip, chips, entry, odds, oddsHeading, prefixChips } from "./chips.js";
import { element, figures } from "./dom.js";
import { chance, counted, digits, percent, whole } from "./format.js";
import { RARE } from "./model.js";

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
 * @param {import("./types.js").View} view
 * @param {Follow} follow
 */
export function likeliestPanel(view, follow) {
  const entries = view.likeliest.map(({ sequence, logProb }) => {
    const length = sequence.skipped + sequence.symbols.length;
    const shown = length === 0 ? "The empty sequence" : chips(sequence, (place) => place < 20 || place >= length - 8);
    return entry(chance(logProb), () => follow({ passage: sequence, ends: true }), shown);
  });
  return element("section", element("h2", "Likeliest sequences"), ...entries);
}

/** @param {import("./types.js").Fit} fit */
export function fitPanel(fit) {
  return element(
    "section",
    element("h2", `Fit to ${fit.files.length > 3 ? counted(fit.files.length, "file") : fit.files.join(", ")}`),
    figures([
      [whole(fit.sequences), "sequences"],
      [digits(fit.bits), "bits a symbol"],
      [fit.bits === null ? "–" : percent(fit.accuracy), "steps guessed"],
      [whole(fit.impossible), "impossible"],
    ]),
    element(
      "p.note",
      fit.bits !== null && `Fewer bits is better: a bigram model fitted to this very data needs ${digits(fit.bigramBits)}. `,
      fit.cutOff > 0 && `Left out: ${counted(fit.cutOff, "case")} that the start or end of the log may have cut off. `,
      fit.impossible > 0 && "Impossible sequences are left out of bits and guesses. ",
      fit.isTraining && "This is the model's training data, which flatters it.",
    ),
  );
}

/**
 * @param {import("./types.js").Fit} fit
 * @param {import("./model.js").Automaton} automaton
 * @param {Follow} follow
 */
export function surprisesPanel({ surprises }, automaton, follow) {
  const listed = surprises.filter(({ sequence, position, state }) =>
    automaton.isSurprising(automaton.move(state, sequence.symbols[position - sequence.skipped] ?? null)),
  );
  const entries = listed.map(({ id, sequence, length, position, probability, count }) => {
    const { skipped, symbols } = sequence;
    const ends = skipped + symbols.length === length;
    const tail = { skipped, symbols: ends ? [...symbols, null] : symbols };
    const shown = chips(tail, (place) => place >= position - 4 && place <= position + 2, { marked: position, length: length + 1 });
    const caption = `Sequence ${id}, ${position < length ? `step ${whole(position + 1)} of ${whole(length)}` : "at its end"}`;
    const others = count > 1 && `, and ${whole(count - 1)} more with this step`;
    const subject = { passage: sequence, ends, caption, step: position - skipped };
    return entry(percent(probability), () => follow(subject), shown, element("span.note", caption, others));
  });
  const nothing = `None: no step is among the rarest ${percent(RARE)} of what can happen in its state.`;
  return element(
    "section",
    element("h2", "Surprising sequences"),
    element("p.note", entries.length > 0 ? "Each has its least likely step marked, and that step's chance." : nothing),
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
  const entries = places.map(({ share, prefix, next }, index) => {
    const rows = () => [oddsHeading(), ...next.map(({ symbol, probabilities }) => odds(chip(symbol), probabilities))];
    const branches = next.map(({ symbol, probabilities: [a, b] }) => ({ symbol, tone: b > a ? "up" : "down", figures: `${percent(a)} → ${percent(b)}` }));
    const details = () => element("div", element("h3", "What differs next"), ...rows());
    const after = prefix.symbols.length > 0 && "After ";
    const caption = `Place ${index + 1}, with ${percent(share)} of the difference`;
    const subject = { passage: prefix, ends: false, caption, branches, details };
    return entry(percent(share), () => follow(subject), after, prefixChips(prefix), ...rows());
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
