// The data that the page is given. These are only types, so this file is not part of the page.

/**
 * The last symbols of a sequence, and the number before them.
 * @template T
 * @typedef {{ skipped: number, symbols: T[] }} Tail
 */

/**
 * The end of a sequence. `from` is the state in which each model reads its first symbol, if it gets there.
 * @typedef {Tail<string> & { from: (number | null)[] }} Passage
 */

/**
 * What the page knows of a drawn or busy state, beyond its row.
 * @typedef {object} State
 * @property {Tail<number> | null} prefix The likeliest way here.
 * @property {[source: number, symbol: number, share: number][]} waysIn
 * @property {{ next: [symbol: number | null, probability: number][], isWhole: boolean } | null} other
 *   What the other model does next, as a mean over the visits here. Symbols are of `otherAlphabet`.
 */

/**
 * @typedef {object} Drawing
 * @property {string} svg
 * @property {number} states
 * @property {string[]} steps Those drawn, as `state:symbol` or `state:end`.
 * @property {number} stepShare
 * @property {number} hiddenMass
 */

/** @typedef {{ rows: number, edges: number, columns: string }} PackedTable */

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
 * @property {{ sequence: Passage, logProb: number }[]} likeliest
 * @property {Drawing[]} levels Each holds all of the one before.
 * @property {number} opening The level to open on.
 * @property {Drawing[]} closeUps The opening level with the steps of one entry of the side bar.
 * @property {Record<number, State | undefined>} described
 * @property {Record<string, [seconds: number, uses: number]> | null} waits Of the steps drawn, by key.
 * @property {PackedTable} table
 * @property {string[]} [otherAlphabet]
 */

/**
 * @typedef {object} Surprise
 * @property {string} id
 * @property {Passage} sequence A long one also lacks its end.
 * @property {number} length
 * @property {number} position
 * @property {number} state The one that the step leaves.
 * @property {number} probability
 * @property {number} count
 */

/**
 * @typedef {object} Fit
 * @property {string[]} files
 * @property {boolean} isTraining
 * @property {number} sequences
 * @property {number} cutOff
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
 * @property {{ share: number, prefix: Passage, next: { symbol: string | null, probabilities: number[] }[] }[]} places
 */

/**
 * A step on which groups of cases differ.
 * @typedef {object} Place
 * @property {number} state
 * @property {string | null} symbol
 * @property {Passage | null} prefix The likeliest way to the state.
 * @property {string} text
 * @property {[taken: number, visits: number][]} seen By side.
 * @property {number[]} waits By side, in seconds, if they are what differs.
 * @property {number} pValue
 * @property {string[]} examples
 */

/** @typedef {{ sides: string[], pValue: number, places: Place[] }} Finding */

/**
 * It has a change for each finding.
 * @typedef {{ cases: number, changes: { position: number, range: number[], label: string }[] }} Timeline
 */

/**
 * @typedef {object} Page
 * @property {View[]} views
 * @property {[name: string, label: string][]} labels Of the names too long to show whole.
 * @property {Lengths} [lengths]
 * @property {Fit | null} [fit]
 * @property {Differences} [differences]
 * @property {Finding[]} [findings]
 * @property {Timeline | null} [timeline]
 */

/**
 * A next step to point out: its symbol or `null` for the end, its class, and its figures.
 * @typedef {{ symbol: string | null, tone: string, figures: string }} Branch
 */

/**
 * What the reader is looking at: a sequence that was typed or clicked.
 * @typedef {object} Subject
 * @property {Passage} passage
 * @property {boolean} ends Whether the sequence ends there.
 * @property {string} [caption]
 * @property {number} [step] The step to point out, counted from the first symbol held.
 * @property {Branch[]} [branches] The next steps to point out.
 * @property {() => HTMLElement} [details] What the side bar says of those.
 * @property {string} [unfinished] The start of a name, typed after the symbols.
 */

/** @typedef {(subject: Subject) => void} Follow */

export const TYPES_ONLY = true;
