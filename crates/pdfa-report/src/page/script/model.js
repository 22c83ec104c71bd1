// Walks the rows that the page holds.

/** A step is surprising if it and all rarer ones in its state together have less than this chance. */
export const RARE = 0.01;

/**
 * @typedef {object} Move
 * @property {string | null} name The symbol, or `null` for the end.
 * @property {string} key How the chart names the step.
 * @property {number | null} probability `null` if the page lacks that part of the model.
 * @property {number} source
 * @property {number | null} target
 */

/**
 * The moves of a sequence, up to the first that is impossible or not held, and the state after its
 * last symbol if it gets there.
 * @typedef {{ moves: Move[], state: number | null }} Trace
 */

export class Automaton {
  /** @type {Map<number, Map<string | null, Move & { probability: number }>>} */
  #cache = new Map();

  /**
   * @param {import("./types.js").View} view
   * @param {number} side Its place among the page's models.
   * @param {(id: number) => import("./table.js").Row | null} row
   */
  constructor(view, side, row) {
    this.view = view;
    this.side = side;
    this.row = row;
    this.names = new Set(view.alphabet);
  }

  /**
   * @param {number} source
   * @param {string | null} name
   * @returns {Move}
   */
  move(source, name) {
    const moves = this.#moves(source);
    const isUnknown = name !== null && !this.names.has(name);
    return moves.get(name) ?? { name, key: "", probability: moves.size > 0 || isUnknown ? 0 : null, source, target: null };
  }

  /**
   * What can come next, likeliest first.
   * @param {number} state
   */
  next(state) {
    return [...this.#moves(state).values()].filter((move) => move.probability > 0).sort((a, b) => b.probability - a.probability);
  }

  /**
   * Among thousands of equal choices each is improbable, and none is a surprise.
   * @param {Move} move
   */
  isSurprising({ source, probability }) {
    if (probability === null || probability >= RARE) return false;
    let rarer = 0;
    for (const move of this.#moves(source).values()) rarer += move.probability <= probability ? move.probability : 0;
    return rarer < RARE;
  }

  /**
   * @param {import("./types.js").Subject} subject
   * @returns {Trace}
   */
  trace({ passage, ends }) {
    const moves = [];
    let state = passage.from[this.side];
    for (const name of passage.symbols) {
      if (state === null) break;
      const move = this.move(state, name);
      moves.push(move);
      state = move.probability ? move.target : null;
    }
    if (ends && state !== null) moves.push(this.move(state, null));
    return { moves, state };
  }

  /**
   * The likeliest way to a state, if the page describes it.
   * @param {number} state
   */
  prefix(state) {
    const tail = this.view.described[state]?.prefix;
    return tail && { skipped: tail.skipped, symbols: tail.symbols.map((symbol) => this.view.alphabet[symbol]) };
  }

  /**
   * By name, with back-off applied. There are none if the page does not hold the state.
   * @param {number} source
   */
  #moves(source) {
    let moves = this.#cache.get(source);
    if (moves) return moves;
    this.#cache.set(source, (moves = new Map()));
    let row = this.row(source);
    if (row) moves.set(null, { name: null, key: `${source}:end`, probability: row.stop, source, target: null });
    for (let scale = 1; row; row = row.backoff && this.row(row.backoff.row)) {
      for (const { symbol, target, probability } of row.edges) {
        const name = this.view.alphabet[symbol];
        if (!moves.has(name)) moves.set(name, { name, key: `${source}:${symbol}`, probability: scale * probability, source, target });
      }
      scale *= row.backoff?.weight ?? 0;
    }
    return moves;
  }
}
