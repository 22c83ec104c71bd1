// Walks the rows that the page holds, and reads typed sequences.

/**
 * @typedef {object} Move
 * @property {string | null} name The symbol, or `null` for the end.
 * @property {string} key How the chart names the step.
 * @property {number | null} probability `null` if the page lacks that part of the model.
 * @property {number | null} target
 */

export class Automaton {
  /** @param {import("./types.js").View} view */
  constructor(view) {
    this.view = view;
    this.ids = new Map(view.alphabet.map((name, id) => [name, id]));
  }

  /**
   * The moves on symbols, with back-off applied, and whether those are all.
   * @param {number} state
   */
  #moves(state) {
    /** @type {Map<string, Move>} */
    const moves = new Map();
    let row = this.view.rows[state];
    let scale = 1;
    while (row) {
      for (const [symbol, target, probability] of row.edges) {
        const name = this.view.alphabet[symbol];
        if (!moves.has(name)) moves.set(name, { name, key: `${state}:${symbol}`, probability: scale * probability, target });
      }
      if (row.cut || !row.backoff) return { moves, isWhole: !row.cut };
      scale *= row.backoff[1];
      row = this.view.rows[row.backoff[0]];
    }
    return { moves, isWhole: false };
  }

  /**
   * @param {number} state
   * @param {string | null} name
   * @returns {Move}
   */
  move(state, name) {
    if (name === null) return { name, key: `${state}:end`, probability: this.view.rows[state]?.stop ?? null, target: null };
    const { moves, isWhole } = this.#moves(state);
    return moves.get(name) ?? { name, key: "", probability: isWhole || !this.ids.has(name) ? 0 : null, target: null };
  }

  /**
   * What can come next, likeliest first.
   * @param {number} state
   */
  next(state) {
    const moves = [this.move(state, null), ...this.#moves(state).moves.values()];
    return moves.filter((move) => move.probability).sort((a, b) => (b.probability ?? 0) - (a.probability ?? 0));
  }

  /**
   * The moves of a sequence, up to its end or the first that is impossible or not held, and the
   * state after its last symbol if it gets there.
   * @param {string[]} names
   */
  trace(names) {
    const moves = [];
    let state = this.view.start;
    for (const name of names) {
      const move = this.move(state, name);
      moves.push(move);
      if (!move.probability || move.target === null) return { moves, state: null };
      state = move.target;
    }
    return { moves: [...moves, this.move(state, null)], state };
  }

  /** @param {import("./types.js").Tail<number>} tail */
  spell({ skipped, symbols }) {
    return { skipped, symbols: symbols.map((symbol) => this.view.alphabet[symbol]) };
  }
}

const SEPARATOR = /[\s,]/;

export class Speller {
  /** @param {import("./types.js").View[]} views */
  constructor(views) {
    this.names = new Set(views.flatMap((view) => view.alphabet));
    this.longest = [...this.names].reduce((most, name) => Math.max(most, name.length), 0);
    this.byCharacter = [...this.names].every((name) => Array.from(name).length === 1);
  }

  /**
   * Reads a JSON array of strings, or else the longest known names between commas and spaces.
   * @param {string} text
   * @returns {string[]}
   */
  read(text) {
    const listed = readJsonList(text);
    if (listed) return listed;
    if (this.byCharacter) return Array.from(text).filter((name) => this.names.has(name) || !SEPARATOR.test(name));
    const names = [];
    const unknownEnd = text.includes(",") ? /,|$/ : /\s|$/;
    for (let start = 0; start < text.length; start++) {
      if (SEPARATOR.test(text[start])) continue;
      let end = Math.min(text.length, start + this.longest);
      while (end > start && !(SEPARATOR.test(text[end] ?? " ") && this.names.has(text.slice(start, end)))) end--;
      if (end === start) end += text.slice(start).search(unknownEnd);
      const name = text.slice(start, end);
      names.push(this.names.has(name) ? name : name.trim());
      start = end;
    }
    return names;
  }

  /**
   * Text that reads back as `names`.
   * @param {string[]} names
   */
  write(names) {
    const [plain, exact] = [names.join(this.byCharacter ? "" : ", "), JSON.stringify(names)];
    return plain && !/[\r\n]/.test(plain) && JSON.stringify(this.read(plain)) === exact ? plain : exact;
  }
}

/**
 * @param {string} text
 * @returns {string[] | null}
 */
function readJsonList(text) {
  try {
    const value = JSON.parse(text);
    return Array.isArray(value) && value.every((name) => typeof name === "string") ? value : null;
  } catch {
    return null;
  }
}
