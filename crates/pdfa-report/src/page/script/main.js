// Puts the page together, and keeps the chart and the side bar in step.

import { Chart, missingFrom } from "./chart.js";
import { page } from "./data.js";
import { button, byId, element, fill, refill } from "./dom.js";
import { branchOf, findingsPanel } from "./findings.js";
import { counted } from "./format.js";
import { lengthsPanel } from "./lengths.js";
import { Automaton } from "./model.js";
import { differencesPanel, distanceFigures, fitPanel, likeliestPanel, modelFigures, surprisesPanel } from "./panels.js";
import { Speller } from "./speller.js";
import { counterpartOf, statePanel } from "./state.js";
import { unpackTable } from "./table.js";
import { Reading, suggestedNames, suggestions } from "./trace.js";

const { views, lengths, fit, differences, findings, timeline } = page;
const models = await Promise.all(views.map(async (view, side) => new Automaton(view, side, await unpackTable(view.table))));
const speller = new Speller(views);
const field = /** @type {HTMLInputElement} */ (byId("sequence"));

/** @type {import("./marks.js").Marks} What the chart points out while nothing is traced. */
const standing = { way: null, reached: 0, tones: new Map(), note: [] };

let drawn = models[0];
/** @type {Reading | null} */
let reading = null;
/** @type {number | null} */
let chosen = null;
/** @type {Element | null} What had the focus when the keyboard opened a state. */
let opener = null;

/** @param {string[]} symbols */
function fromStart(symbols) {
  return { skipped: 0, symbols, from: views.map((view) => view.start) };
}

/** Shows what is typed. Detail is added only to reach a step that is pointed out. */
function readField() {
  const { names, unfinished } = speller.read(field.value);
  const isEmpty = field.value === "";
  reading = isEmpty ? null : new Reading(models, { passage: fromStart(names), ends: unfinished === undefined, unfinished });
  if (!reading) {
    chart.show(fullestDrawing());
  } else if (reading.step !== null) {
    drawWayTo(reading.step);
  }
  showSubject(!isEmpty);
  showState();
}

/** @type {import("./types.js").Follow} */
function followSubject(subject) {
  field.value = subject.passage.skipped === 0 ? speller.write(subject.passage.symbols) : "";
  field.scrollLeft = field.scrollWidth;
  reading = new Reading(models, subject);
  chosen = null;
  chart.show(fullestDrawing());
  showState();
  showSubject(true);
  byId("tracer").scrollIntoView({ block: "nearest" });
}

/** @param {import("./types.js").Place[]} places */
function pointOut(places) {
  standing.tones = new Map();
  for (const place of places) {
    const { key } = drawn.move(place.state, place.symbol);
    if (key && !standing.tones.has(key)) standing.tones.set(key, branchOf(place).tone);
  }
  [field.value, reading] = ["", null];
  chart.show(fullestDrawing());
  showSubject(places.length > 0);
}

/** @param {string} name */
function appendName(name) {
  const text = speller.write([...(reading?.subject.passage.symbols ?? []), name]);
  // What is typed next is another name.
  field.value = speller.byCharacter || text.startsWith("[") ? text : `${text}, `;
  field.scrollLeft = field.scrollWidth;
  readField();
}

/** @param {number} step */
function pickStep(step) {
  if (reading) reading.step = step;
  drawWayTo(step);
  showSubject(true);
}

/** @param {number} step */
function drawWayTo(step) {
  const before = reading?.traces[drawn.side].moves[step - 1];
  if (before?.probability && missingFrom(chart.drawing, [before.key]) > 0) chart.show(chart.bestFor([before.key], []));
}

/** The drawing that shows the most of the subject, and above all the place that is pointed out. */
function fullestDrawing() {
  const { way, reached, tones } = reading?.marks(drawn) ?? standing;
  const keys = way?.map((move) => move.key) ?? [];
  return chart.bestFor([...tones.keys(), ...keys.slice(Math.max(0, reached - 1), reached)], keys);
}

function offeredNames() {
  const unfinished = reading?.subject.unfinished;
  if (reading && (reading.subject.caption !== undefined || reading.subject.passage.skipped > 0)) return [];
  const state = reading ? reading.traces[drawn.side].state : drawn.view.start;
  return suggestedNames(drawn, state, unfinished ? speller.completions(unfinished) : null);
}

/** @param {boolean} goesThere Whether the chart moves to it. */
function showSubject(goesThere) {
  const marks = reading?.marks(drawn) ?? standing;
  const undrawn = missingFrom(chart.drawing, marks.way?.map((move) => move.key) ?? []);
  const addDetail = () => {
    chart.show(fullestDrawing());
    showSubject(true);
  };
  const lead = reading?.subject.unfinished ? "Finish it as" : reading ? "Go on with" : "Begin with";
  const scrolled = document.querySelector(".steps")?.scrollTop ?? 0;
  refill(
    byId("trace"),
    suggestions(lead, offeredNames(), appendName),
    ...(reading?.panel(pickStep) ?? []),
    undrawn > 0 &&
      element(
        "p.note",
        `The chart leaves out ${counted(undrawn, "step")} of this. `,
        fullestDrawing() !== chart.drawing && button(".chip", addDetail, "Add detail"),
      ),
  );
  scrollSteps(scrolled);
  chart.choose(chosen);
  chart.mark(marks, goesThere);
}

/**
 * Leaves the list where it was, unless that hides the current step.
 * @param {number} scrolled
 */
function scrollSteps(scrolled) {
  const list = document.querySelector(".steps");
  const row = list?.querySelector('[tabindex="0"]');
  if (!list || !(row instanceof HTMLElement)) return;
  const isInView = row.offsetTop - row.offsetHeight >= scrolled && row.offsetTop + row.offsetHeight <= scrolled + list.clientHeight;
  list.scrollTop = isInView ? scrolled : row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}

function showState() {
  const panel = byId("state");
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = chosen === null;
  chart.choose(chosen);
  if (chosen === null) {
    fill(panel);
    if (hadFocus) (opener instanceof SVGElement && opener.isConnected ? opener : byId("viewport")).focus();
    return;
  }
  const other = models.find((model) => model !== drawn);
  const isTraced = reading?.traces[drawn.side].state === chosen;
  const counterpart = other ? counterpartOf(drawn, chosen, other, (isTraced ? reading?.traces[other.side].state : null) ?? null) : null;
  /** @param {string[]} names */
  const followPrefix = (names) => followSubject({ passage: fromStart(names), ends: false });
  refill(panel, ...statePanel(drawn, chosen, counterpart, goToState, followPrefix));
}

/**
 * @param {number} state
 * @param {boolean} byKeyboard
 */
function openState(state, byKeyboard) {
  [chosen, opener] = [state, document.activeElement];
  showState();
  byId("state").scrollIntoView({ block: "nearest" });
  if (byKeyboard) byId("state").focus();
}

/** @param {number | null} state */
function goToState(state) {
  chosen = state;
  showState();
  if (state !== null) byId("state").scrollIntoView({ block: "nearest" });
  chart.revealChosen();
}

/** @param {Automaton} model */
function drawModel(model) {
  if (model === drawn) return;
  // The chosen state gives way to the one that the same symbols lead to.
  const prefix = chosen === null ? null : drawn.prefix(chosen);
  const isTraced = chosen !== null && reading?.traces[drawn.side].state === chosen;
  const subject = isTraced ? reading?.subject : prefix?.skipped === 0 && { passage: fromStart(prefix.symbols), ends: false };
  chosen = subject ? model.trace(subject).state : null;
  drawn = model;
  chart.switchTo(model.view);
  if (reading) chart.show(fullestDrawing());
  showSides();
  showState();
  showSubject(reading !== null);
  if (!reading) chart.revealChosen();
}

function showSides() {
  for (const [side, choice] of [...byId("sides").children].entries()) {
    choice.setAttribute("aria-pressed", String(side === drawn.side));
  }
}

const chart = new Chart(drawn.view, openState, () => showSubject(reading !== null && (reading.step !== null || reading.subject.branches !== undefined)));
document.title = views.map((view) => view.name).join(" and ");
if (differences) {
  const titles = views.map((view, side) => `${"AB"[side]}: ${view.name}`);
  fill(byId("title"), ...titles.map((title) => element("div", title)));
  fill(byId("figures"), distanceFigures(differences));
  fill(byId("sides"), ...models.map((model) => button("", () => drawModel(model), `Draw ${"AB"[model.side]}`)));
  const sides = views.map((view, side) => element("section", element("h2", titles[side]), modelFigures(view)));
  fill(byId("panels"), differencesPanel(differences, followSubject), ...sides);
  byId("contrast").hidden = false;
} else if (findings) {
  const { panel, select } = findingsPanel(findings, timeline ?? null, pointOut, followSubject);
  fill(byId("title"), views[0].name);
  fill(byId("panels"), panel, element("section", element("h2", "The model of all the cases"), modelFigures(views[0])));
  byId("found").hidden = false;
  select(0);
} else {
  fill(byId("title"), views[0].name);
  fill(byId("figures"), modelFigures(views[0]));
  fill(
    byId("panels"),
    fit ? fitPanel(fit) : null,
    fit ? surprisesPanel(fit, drawn, followSubject) : null,
    lengths ? lengthsPanel(lengths) : null,
    likeliestPanel(views[0], followSubject),
  );
}
field.placeholder = speller.byCharacter ? "Type its characters" : "Symbols, between commas or spaces";
field.oninput = readField;
field.onkeydown = (event) => {
  const [first] = event.key === "Enter" && reading?.subject.unfinished ? offeredNames() : [];
  if (first !== undefined) appendName(first);
};
byId("clear").onclick = () => {
  field.value = "";
  readField();
};
byId("skip").onclick = () => field.focus();
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") goToState(null);
});
showSides();
showSubject(false);
document.body.ariaBusy = "false";
