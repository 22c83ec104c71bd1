// The part of the side bar that answers a click on a box.

import { chip, entry, odds, oddsHeading, prefixChips } from "./chips.js";
import { button, element, withRole } from "./dom.js";
import { digits, duration, percent, whole } from "./format.js";

/** @typedef {import("./model.js").Automaton} Model */

/**
 * A next symbol and its probability in each model, `null` where the page does not hold it.
 * @typedef {{ name: string | null, target: number | null, wait?: number, probabilities: (number | null)[] }} Option
 */

const FIRST_OPTIONS = 8;
const FURTHER_OPTIONS = 200;

/**
 * @param {Model} automaton
 * @param {number} state
 * @param {Counterpart | null} counterpart
 * @param {(state: number | null) => void} choose
 * @param {(names: string[]) => void} followPrefix
 */
export function statePanel(automaton, state, counterpart, choose, followPrefix) {
  const { described, start, alphabet } = automaton.view;
  const title = `State ${state}${counterpart ? ` of ${"AB"[automaton.side]}` : ""}`;
  const heading = element("h2", title, button("", () => choose(null), "Close"));
  const row = automaton.row(state);
  if (!row) return [heading, element("p", "This state is too rare for this page to hold.")];

  const options = optionsOf(automaton, state, counterpart);
  const first = options.slice(0, FIRST_OPTIONS).filter((option, index) => index === 0 || likelier(option) >= 0.001);
  const ways = (described[state]?.waysIn ?? []).map(([source, symbol, share]) => {
    const before = automaton.prefix(source) ?? { skipped: 0, symbols: [] };
    const tail = { skipped: before.skipped, symbols: [...before.symbols, alphabet[symbol]] };
    return entry(percent(share), tail.skipped === 0 ? () => followPrefix(tail.symbols) : () => choose(source), prefixChips(tail));
  });
  return [
    heading,
    element("p.note", `Visited ${digits(row.visits)} times a sequence on average.`, state === start && " Every sequence starts here."),
    element("h3", "What comes next"),
    counterpart && oddsHeading(),
    ...optionRows(options, first.length, choose),
    counterpart && element("p.note", counterpart.note),
    ways.length > 0 && element("h3", "Typical ways in, by the last step's share of visits"),
    ...ways,
  ];
}

/**
 * What the other model does next. `absent` is the probability of a symbol that is not listed.
 * @typedef {{ next: Map<string | null, number>, absent: 0 | null, note: string }} Counterpart
 */

/**
 * @param {Model} automaton
 * @param {number} state
 * @param {Model} other
 * @param {number | null} otherState Where the traced sequence leads the other model, if it leads here.
 * @returns {Counterpart}
 */
export function counterpartOf(automaton, state, other, otherState) {
  const side = "AB"[other.side];
  if (otherState !== null && other.row(otherState)) {
    const next = new Map(other.next(otherState).map((move) => [move.name, move.probability]));
    return { next, absent: 0, note: `${side}'s figures are those after the traced sequence.` };
  }
  const { described, otherAlphabet = [] } = automaton.view;
  const mean = described[state]?.other;
  if (!mean) {
    const note = described[state] ? `${side} rules out every way to this state.` : `Trace a way here to see ${side}'s figures.`;
    return { next: new Map(), absent: null, note };
  }
  const next = new Map(mean.next.map(([symbol, probability]) => [symbol === null ? null : otherAlphabet[symbol], probability]));
  return { next, absent: mean.isWhole ? 0 : null, note: `${side}'s figures are its mean over all the ways to this state.` };
}

/** @param {Option} option */
function likelier({ probabilities }) {
  return Math.max(...probabilities.map((probability) => probability ?? 0));
}

/**
 * @param {Model} automaton
 * @param {number} state
 * @param {Counterpart | null} counterpart
 * @returns {Option[]}
 */
function optionsOf(automaton, state, counterpart) {
  const names = new Set([...automaton.next(state).map((move) => move.name), ...(counterpart?.next.keys() ?? [])]);
  const options = [...names].map((name) => {
    const { key, probability, target } = automaton.move(state, name);
    const probabilities = counterpart ? [probability, counterpart.next.get(name) ?? counterpart.absent] : [probability];
    if (automaton.side === 1) probabilities.reverse();
    return { name, target: probability ? target : null, wait: automaton.view.waits?.[key]?.[0], probabilities };
  });
  return options.sort((a, b) => likelier(b) - likelier(a));
}

/**
 * The first `count` options, and a row for the rest that opens in place.
 * @param {Option[]} options
 * @param {number} count
 * @param {(state: number) => void} choose
 * @returns {HTMLElement[]}
 */
function optionRows(options, count, choose) {
  const rows = options.slice(0, count).map(({ name, probabilities, target, wait }) => {
    const label = element("span", chip(name), wait !== undefined && element("span.note", ` after ${duration(wait)}`));
    return withRole("next", odds(label, probabilities, target === null ? null : () => choose(target)));
  });
  const rest = options.slice(count);
  if (rest.length === 0) return rows;
  const totals = rest[0].probabilities.map((_, side) =>
    rest.some((option) => option.probabilities[side] === null) ? null : rest.reduce((total, option) => total + (option.probabilities[side] ?? 0), 0),
  );
  const more = odds(element("span.note", `▸ anything else (${whole(rest.length)})`), totals, () => {
    const opened = optionRows(rest, FURTHER_OPTIONS, choose);
    const panel = more.parentElement;
    more.replaceWith(...opened);
    (opened.find((row) => row.matches("button")) ?? panel)?.focus();
  });
  more.classList.add("more");
  return [...rows, more];
}
