// The data that the page is given. These are only types, so this file is not part of the page.

/**
 * The last symbols of a sequence, and the number before them.
 * @template T
 * @typedef {{ skipped: number, symbols: T[] }} Tail
 */

/**
 * @typedef {object} Row
 * @property {number} stop
 * @property {[symbol: number, target: number, probability: number][]} edges
 * @property {[row: number, weight: number] | null} backoff
 * @property {boolean} cut Whether the page lacks its rarest edges.
 * @property {number | null} visits
 * @property {Tail<number> | null} prefix The likeliest way here.
 * @property {[source: number, symbol: number, share: number][]} entrances
 */

/**
 * @typedef {object} Level
 * @property {string} svg
 * @property {number} states
 * @property {string[]} steps Those drawn, as `state:symbol` or `state:end`.
 * @property {number} stepShare
 * @property {number} hiddenMass
 */

/**
 * One model.
 * @typedef {object} View
 * @property {string} name
 * @property {string[]} alphabet
 * @property {number} start
 * @property {number} states
 * @property {number} edges
 * @property {number | null} meanLength
 * @property {number | null} entropy In nats.
 * @property {string | null} unsolved Why traffic had to be simulated.
 * @property {{ sequence: Tail<number>, logProb: number }[]} likeliest
 * @property {Level[]} levels
 * @property {number} opening The level to open on.
 * @property {Record<number, Row | undefined>} rows Of a large model, only the busiest.
 */

/**
 * @typedef {object} Surprise
 * @property {string} id
 * @property {Tail<string>} sequence A long one also lacks its end.
 * @property {number} length
 * @property {number} position
 * @property {number} probability
 * @property {number} count
 */

/**
 * @typedef {object} Fit
 * @property {string} name
 * @property {boolean} isTraining
 * @property {number} sequences
 * @property {number} impossible
 * @property {number | null} bits
 * @property {number | null} bigramBits
 * @property {number} accuracy
 * @property {Surprise[]} surprises
 */

/** @typedef {{ model: number[], data: number[] | null }} Lengths */

/**
 * @typedef {object} Differences
 * @property {number | null} kl
 * @property {number} hellinger
 * @property {number} count
 * @property {{ share: number, prefix: Tail<string>, next: { symbol: string | null, probabilities: number[] }[] }[]} places
 */

/** @typedef {{ views: View[], lengths?: Lengths, fit?: Fit | null, differences?: Differences }} Page */

/** @typedef {(symbols: string[]) => void} Follow Traces a sequence. */

export const TYPES_ONLY = true;
