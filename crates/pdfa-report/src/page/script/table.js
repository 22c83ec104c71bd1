// Unpacks the rows of a model, as `table.rs` packs them.

const NO_ROW = 0xffffffff;

/**
 * @typedef {object} Row
 * @property {number} stop
 * @property {{ symbol: number, target: number, probability: number }[]} edges
 * @property {{ row: number, weight: number } | null} backoff
 * @property {number} visits
 */

/**
 * @param {import("./types.js").PackedTable} table
 * @returns {Promise<(id: number) => Row | null>} Gives `null` for a row that the page does not hold.
 */
export async function unpackTable({ rows, edges, columns }) {
  const text = atob(columns);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const buffer = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  let offset = 0;
  /** @type {(Column: Uint32ArrayConstructor | Float32ArrayConstructor, length: number) => Uint32Array | Float32Array} */
  const column = (Column, length) => new Column(buffer.slice(offset, (offset += 4 * length)));
  const [ids, lengths, stops] = [column(Uint32Array, rows), column(Uint32Array, rows), column(Float32Array, rows)];
  const [backoffs, weights, visits] = [column(Uint32Array, rows), column(Float32Array, rows), column(Float32Array, rows)];
  const [symbols, targets, logProbs] = [column(Uint32Array, edges), column(Uint32Array, edges), column(Float32Array, edges)];

  const places = new Int32Array(ids[rows - 1] + 1).fill(-1);
  const starts = new Uint32Array(rows + 1);
  for (let place = 0; place < rows; place++) {
    places[ids[place]] = place;
    starts[place + 1] = starts[place] + lengths[place];
  }
  /** @param {number} index */
  const edge = (index) => ({ symbol: symbols[index], target: targets[index], probability: fromLog(logProbs[index]) });
  return (id) => {
    const place = places[id] ?? -1;
    if (place < 0) return null;
    return {
      stop: fromLog(stops[place]),
      edges: Array.from({ length: lengths[place] }, (_, index) => edge(starts[place] + index)),
      backoff: backoffs[place] === NO_ROW ? null : { row: backoffs[place], weight: fromLog(weights[place]) },
      visits: visits[place],
    };
  };
}

/**
 * Drops the digits that packing spoilt, so that 1% is not a little under 1%. Near 1 none are spoilt.
 * @param {number} logarithm
 */
function fromLog(logarithm) {
  const value = Math.exp(logarithm);
  return Math.abs(logarithm) < 1e-3 ? value : Number(value.toPrecision(6));
}
