// The parts of the side bar that answer a click on a state and a typed sequence.

import { button, chance, chip, counted, digits, element, odds, oddsHeading, percent, whole } from "./dom.js";
import { entry, prefixChips } from "./panels.js";

/** @typedef {import("./model.js").Automaton} Model */
/** @typedef {import("./model.js").Move} Step */

const SHOWN_MOVES = 8;
const SHOWN_STEPS = 2000;

/**
 * @param {Model} automaton
 * @param {number} state
 * @param {(state: number | null) => void} choose
 * @param {import("./types.js").Follow} follow
 */
export function statePanel(automaton, state, choose, follow) {
  const { rows, start, alphabet } = automaton.view;
  const heading = element("h2", `State ${state}`, button("", () => choose(null), "Close"));
  const row = rows[state];
  if (!row) return [heading, element("p", "This state is too rare for this page to hold.")];

  const moves = automaton.next(state);
  const shown = moves.slice(0, SHOWN_MOVES).filter((move, index) => index === 0 || (move.probability ?? 0) >= 0.001);
  const rest = 1 - shown.reduce((total, move) => total + (move.probability ?? 0), 0);
  const ways = row.entrances.map(([source, symbol, share]) => {
    const before = automaton.spell(rows[source]?.prefix ?? { skipped: 0, symbols: [] });
    const tail = { skipped: before.skipped, symbols: [...before.symbols, alphabet[symbol]] };
    return entry(percent(share), tail, follow, prefixChips(tail));
  });
  return [
    heading,
    element("p.note", `Visited ${digits(row.visits)} times a sequence on average.`, state === start && " Every sequence starts here."),
    element("h3", "What comes next"),
    ...shown.map(({ name, probability, target }) => odds(chip(name), [probability], target === null ? null : () => choose(target))),
    moves.length > shown.length && rest > 1e-6 && odds(element("span.note", "anything else"), [rest]),
    ways.length > 0 && element("h3", "Typical ways in, by the last step's share of visits"),
    ...ways,
  ];
}

/**
 * @param {Model} automaton
 * @param {Step[]} moves
 */
function verdict(automaton, moves) {
  const { name, probability } = moves[moves.length - 1];
  const place = `step ${whole(moves.length)}`;
  if (probability === null) return [`At ${place} it leaves the part of the model that this page holds. pdfa score has the rest.`];
  if (probability === 0) {
    const reason = name !== null && !automaton.ids.has(name) ? " is not a symbol of the model." : " cannot come here.";
    return [element("b.alarm", `Impossible at ${place}: `), chip(name), reason];
  }
  const logProb = moves.reduce((total, move) => total + Math.log(move.probability ?? 1), 0);
  return ["Probability ", element("b", chance(logProb)), `, the end included: ${digits(Math.abs(logProb) / Math.LN2)} bits.`];
}

/**
 * How each model scores a sequence, step by step.
 * @param {Model[]} automata
 * @param {string[]} names
 */
export function tracePanel(automata, names) {
  const traces = automata.map((automaton) => automaton.trace(names).moves);
  const longest = traces.reduce((a, b) => (b.length > a.length ? b : a));
  const steps = longest.slice(0, SHOWN_STEPS).map(({ name }, index) => {
    const probabilities = traces.map((moves) => moves[index]?.probability ?? null);
    return odds(chip(name, probabilities.some((probability) => probability !== null && probability < 0.01)), probabilities);
  });
  const isPair = automata.length > 1;
  return [
    ...traces.map((moves, side) => element("p", isPair && `${"AB"[side]}: `, ...verdict(automata[side], moves))),
    element("div.steps", isPair && oddsHeading(), ...steps),
    longest.length > steps.length && element("p.note", `The list shows the first ${whole(steps.length)} steps.`),
  ];
}

/**
 * Offers the likeliest symbols with which to go on.
 * @param {Model} automaton
 * @param {string[]} names
 * @param {import("./types.js").Follow} follow
 */
export function suggestions(automaton, names, follow) {
  const { state } = automaton.trace(names);
  const moves = state === null ? [] : automaton.next(state).slice(0, 5);
  const offers = moves.flatMap(({ name, probability }, index) =>
    name === null || (index > 0 && (probability ?? 0) < 0.01) ? [] : [button(".chip", () => follow([...names, name]), ...chip(name).childNodes)],
  );
  return offers.length > 0 && element("p.note", names.length > 0 ? "Go on with " : "Begin with ", ...offers);
}

/**
 * Says how many steps the chart lacks, and offers the first level that lacks the fewest.
 * @param {import("./types.js").Level[]} levels
 * @param {number} level
 * @param {string[]} keys
 * @param {(level: number) => void} show
 */
export function undrawnNote(levels, level, keys, show) {
  const missing = levels.map(({ steps }) => keys.filter((key) => !steps.includes(key)).length);
  const best = missing.indexOf(Math.min(...missing));
  return (
    missing[level] > 0 &&
    element(
      "p.note",
      `The chart leaves out ${counted(missing[level], "step")} of this. `,
      missing[best] < missing[level] && button(".chip", () => show(best), "Add detail"),
    )
  );
}
