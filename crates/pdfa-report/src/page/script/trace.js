// What the side bar and the chart say of a sequence that was typed or clicked.

import { chip, odds, oddsHeading } from "./chips.js";
import { button, element, withRole } from "./dom.js";
import { chance, digits, percent, whole } from "./format.js";

/** @typedef {import("./types.js").Subject} Subject */

const SHOWN_STEPS = 2001;
const SUGGESTIONS = 5;

/** A subject, as each of the page's models reads it. */
export class Reading {
  /**
   * @param {import("./model.js").Automaton[]} automata
   * @param {Subject} subject
   */
  constructor(automata, subject) {
    this.automata = automata;
    this.subject = subject;
    this.traces = automata.map((automaton) => automaton.trace(subject));
    const longest = this.traces.map((trace) => trace.moves).reduce((a, b) => (b.length > a.length ? b : a));
    this.steps = longest.map(({ name }, index) => {
      const moves = this.traces.map((trace) => trace.moves.at(index));
      // A typed sequence may simply be unfinished.
      const counts = name !== null || index === subject.step;
      const isOdd = counts && moves.some((move, side) => move && automata[side].isSurprising(move));
      return { name, isOdd, probabilities: moves.map((move) => move?.probability ?? null) };
    });
    /** The step that is pointed out, if any. */
    this.step = subject.step ?? (subject.branches ? null : this.#oddest());
  }

  /**
   * How to mark it on one model's chart.
   * @param {import("./model.js").Automaton} automaton
   * @returns {import("./marks.js").Marks}
   */
  marks(automaton) {
    const { moves, state } = this.traces[automaton.side];
    const way = moves.filter((move) => move.probability);
    const { branches, passage } = this.subject;
    if (this.step !== null) {
      const index = Math.min(this.step, moves.length - 1);
      const move = moves.at(index);
      if (move) {
        const { isOdd } = this.steps[index];
        const figure = move.probability === 0 ? "impossible" : move.probability === null ? "" : percent(move.probability);
        const note = [element("b", `Step ${whole(passage.skipped + index + 1)}`), " ", chip(move.name, isOdd), " ", figure];
        return { way, skipped: passage.skipped, reached: index, isTaken: index < way.length, tones: new Map([[move.key, isOdd ? "odd" : "picked"]]), note };
      }
    }
    if (!branches || state === null) return { way, reached: way.length, tones: new Map(), note: [] };
    const tones = new Map();
    const rows = branches.map(({ symbol, tone, figures }) => {
      const move = automaton.move(state, symbol);
      if (move.probability) tones.set(move.key, tone);
      return element("div.change", chip(symbol), element(`b.${tone}`, figures));
    });
    return { way, skipped: passage.skipped, reached: way.length, tones, note: rows };
  }

  /**
   * The verdict of each model, and the list of steps.
   * @param {(step: number) => void} pick
   */
  panel(pick) {
    const { caption, details, passage } = this.subject;
    const isPair = this.automata.length > 1;
    const first = Math.max(0, Math.min((this.step ?? Infinity) - (SHOWN_STEPS >> 1), this.steps.length - SHOWN_STEPS));
    const rows = this.steps.slice(first, first + SHOWN_STEPS).map(({ name, isOdd, probabilities }, offset) => {
      const index = first + offset;
      const label = element("span.step", element("span.number", whole(passage.skipped + index + 1)), chip(name, isOdd));
      const row = withRole("step", odds(label, probabilities, () => pick(index)));
      // One row is a stop for Tab, and the arrow keys reach the others.
      row.tabIndex = index === (this.step ?? this.steps.length - 1) ? 0 : -1;
      row.onkeydown = (event) => {
        if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
        event.preventDefault();
        pick(Math.max(0, Math.min(this.steps.length - 1, index + (event.key === "ArrowUp" ? -1 : 1))));
      };
      if (index === this.step) row.setAttribute("aria-current", "step");
      return row;
    });
    return [
      caption !== undefined && element("p.caption", caption),
      details?.() ?? null,
      details !== undefined && rows.length > 0 && element("h3", "The likeliest way there"),
      ...this.automata.map(({ side }) => !details && element("p", isPair && `${"AB"[side]}: `, ...this.#verdict(side))),
      rows.length > 0 && element("div.steps", isPair && oddsHeading(), ...rows),
      rows.length < this.steps.length && element("p.note", `The list shows ${whole(rows.length)} of the steps.`),
    ];
  }

  /** The first impossible step, or else the least likely of the surprising ones. */
  #oddest() {
    const chances = this.steps.map(({ isOdd, probabilities }) => (isOdd ? Math.min(...probabilities.map((p) => p ?? 1)) : 1));
    const least = chances.reduce((a, b) => Math.min(a, b), 1);
    return least < 1 ? chances.indexOf(least) : null;
  }

  /** @param {number} side */
  #verdict(side) {
    const { moves } = this.traces[side];
    const { passage, ends } = this.subject;
    const last = moves.at(-1);
    if (!last) return [];
    const place = `step ${whole(passage.skipped + moves.length)}`;
    if (last.probability === null) return [`At ${place} it leaves the part of the model that this page holds. pdfa score has the rest.`];
    if (last.probability === 0 && (last.name !== null || this.subject.step !== undefined)) {
      const reason = last.name !== null && !this.automata[side].names.has(last.name) ? " is not a symbol of the model." : " cannot come here.";
      return [element("b.alarm", `Impossible at ${place}: `), chip(last.name), reason];
    }
    if (passage.skipped > 0) return [`The page holds steps ${whole(passage.skipped + 1)} to ${whole(passage.skipped + moves.length)}.`];
    const logProb = moves.reduce((total, move) => total + Math.log(move.probability || 1), 0);
    if (!ends || last.probability === 0) return ["Probability ", element("b", chance(logProb)), " so far.", ends && " It cannot end here."];
    return ["Probability ", element("b", chance(logProb)), `, the end included: ${digits(Math.abs(logProb) / Math.LN2)} bits.`];
  }
}

/**
 * The likeliest symbols with which to go on from `state`, or the likeliest of `completions`.
 * @param {import("./model.js").Automaton} automaton
 * @param {number | null} state
 * @param {string[] | null} completions
 */
export function suggestedNames(automaton, state, completions) {
  if (completions) {
    /** @param {string} name */
    const chanceOf = (name) => (state === null ? 0 : (automaton.move(state, name).probability ?? 0));
    return [...completions].sort((a, b) => chanceOf(b) - chanceOf(a)).slice(0, SUGGESTIONS);
  }
  const moves = state === null ? [] : automaton.next(state).slice(0, SUGGESTIONS);
  return moves.flatMap((move) => (move.name === null || automaton.isSurprising(move) ? [] : [move.name]));
}

/**
 * @param {string} lead
 * @param {string[]} names
 * @param {(name: string) => void} take
 */
export function suggestions(lead, names, take) {
  const offers = names.map((name) => withRole("suggestion", button(".chip", () => take(name), ...chip(name).childNodes)));
  return offers.length > 0 && element("p.note", lead, " ", ...offers);
}
