// Differences that a test found in data: their list, and their timeline.

import { entry, odds } from "./chips.js";
import { button, byId, element, refill, withRole } from "./dom.js";
import { counted, duration, percent, pValue, whole } from "./format.js";

/** @typedef {import("./types.js").Finding} Finding */
/** @typedef {import("./types.js").Place} Place */

/** The pixels that a change's marker needs on the timeline. */
const MARKER_WIDTH = 30;
const LANE_HEIGHT = 26;

/**
 * The figure on which the sides differ, for each of them: a wait, or else the step's rate.
 * @param {Place} place
 */
function valuesOf({ seen, waits }) {
  return waits.length > 0 ? waits : seen.map(([taken, visits]) => (visits > 0 ? taken / visits : null));
}

/**
 * @param {Place} place
 * @returns {import("./types.js").Branch}
 */
export function branchOf(place) {
  const values = valuesOf(place).filter((value) => value !== null);
  const shown = place.waits.length > 0 ? duration : percent;
  if (place.seen.length === 2 && values.length === 2) {
    return { symbol: place.symbol, tone: values[1] > values[0] ? "up" : "down", figures: values.map(shown).join(" → ") };
  }
  const range = new Set([Math.min(...values), Math.max(...values)].map(shown));
  return { symbol: place.symbol, tone: "picked", figures: values.length > 0 ? [...range].join(" to ") : "" };
}

/**
 * @param {Finding} finding
 * @param {Place} place
 */
function sideRows({ sides }, place) {
  const values = valuesOf(place);
  const rows = sides.map((side, index) => {
    const [taken, visits] = place.seen[index] ?? [0, 0];
    if (place.waits.length === 0) return odds(`${side}: ${whole(taken)} of ${whole(visits)}`, [values[index] ?? null]);
    return element("div.odds", `${side}: median wait`, element("b", values[index] === null ? "–" : duration(values[index] ?? 0)));
  });
  return element("div.sides", ...rows);
}

/**
 * Lists one finding at a time, and shows the timeline if there is one.
 * @param {Finding[]} findings
 * @param {import("./types.js").Timeline | null} timeline
 * @param {(places: Place[]) => void} pointOut
 * @param {import("./types.js").Follow} follow
 */
export function findingsPanel(findings, timeline, pointOut, follow) {
  const panel = element("section");
  panel.tabIndex = -1;
  let shown = 0;
  /** @param {number} current */
  const select = (current) => {
    shown = current;
    const finding = findings.at(current);
    const choices = timeline || findings.length < 2 ? [] : findings.map(({ sides }, index) => choice(index, current, select, sides.join(" and ")));
    const change = timeline?.changes.at(current);
    refill(
      panel,
      element("h2", change ? `Change ${current + 1}, ${whereIs(change)}` : timeline ? "Changes" : "Where they differ"),
      choices.length > 0 && element("p", ...choices),
      ...(finding ? placeEntries(finding, follow) : [element("p.note", timeline ? "None was found." : "No difference was found.")]),
    );
    if (timeline) showTimeline(timeline, current, select);
    pointOut(finding?.places ?? []);
  };
  if (timeline) addEventListener("resize", () => showTimeline(timeline, shown, select));
  return { panel, select };
}

/**
 * @param {Finding} finding
 * @param {import("./types.js").Follow} follow
 */
function placeEntries(finding, follow) {
  const entries = finding.places.map((place, index) => {
    const { prefix, text, examples } = place;
    const details = () => element("div", sideRows(finding, place), examples.length > 0 && element("p.note", `For example: ${examples.join(", ")}`));
    const action = prefix && (() => follow({ passage: prefix, ends: false, caption: text, branches: [branchOf(place)], details }));
    return entry(`${index + 1}`, action, text, sideRows(finding, place), element("span.note", pValue(place.pValue)));
  });
  const places = entries.length > 0 ? `It shows at ${counted(entries.length, "place")}.` : "No single place stands out.";
  return [element("p.note", `For any difference between ${finding.sides.join(" and ")}, ${pValue(finding.pValue)}. ${places}`), ...entries];
}

/**
 * @param {number} index
 * @param {number} current
 * @param {(index: number) => void} select
 * @param {string} label
 */
function choice(index, current, select, label) {
  const made = withRole(`finding-${index}`, button("", () => select(index), label));
  made.ariaPressed = String(index === current);
  return made;
}

/** @param {import("./types.js").Timeline["changes"][number]} change */
function whereIs({ position, range: [first, last] }) {
  return first < last ? `over cases ${whole(first)} to ${whole(last)}` : `at case ${whole(position)}`;
}

/**
 * @param {import("./types.js").Timeline} timeline
 * @param {number} current
 * @param {(index: number) => void} select
 */
function showTimeline({ cases, changes }, current, select) {
  /** @param {number} count */
  const along = (count) => `${(100 * count) / cases}%`;
  byId("timeline").hidden = false;
  // A marker that would cover the one before it goes in a lower lane.
  const apart = (MARKER_WIDTH * cases) / Math.max(byId("timeline").clientWidth - 2 * MARKER_WIDTH, 1);
  /** @type {number[]} */
  const lanes = [];
  const parts = changes.flatMap((change, index) => {
    const [span, marker] = [element("i"), choice(index, current, select, `${index + 1}`)];
    Object.assign(span.style, { left: along(change.range[0] - 1), width: along(change.range[1] - change.range[0]) });
    const free = lanes.findIndex((last) => change.position - last >= apart);
    const lane = free < 0 ? lanes.length : free;
    lanes[lane] = change.position;
    Object.assign(marker.style, { left: along(change.position - 1), top: `${lane * LANE_HEIGHT}px` });
    marker.title = `Change ${whereIs(change)}: ${change.label}`;
    return [span, marker];
  });
  const ends = element("div.ends", element("span", "case 1"), element("b", changes.at(current)?.label ?? ""), element("span", `case ${whole(cases)}`));
  const track = element("div.track", ...parts);
  track.style.height = `${Math.max(lanes.length, 1) * LANE_HEIGHT}px`;
  refill(byId("timeline"), track, ends);
}
