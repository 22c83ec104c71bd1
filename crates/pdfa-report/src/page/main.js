// Puts the page together, and keeps the chart and the side bar in step.

import { Chart } from "./chart.js";
import { button, byId, element, fill } from "./dom.js";
import { statePanel, suggestions, tracePanel, undrawnNote } from "./inspect.js";
import { lengthsPanel } from "./lengths.js";
import { Automaton, Speller } from "./model.js";
import { differencesPanel, distanceFigures, fitPanel, likeliestPanel, modelFigures, surprisesPanel } from "./panels.js";

/** @type {import("./types.js").Page} */
const { views, lengths, fit, differences } = JSON.parse(byId("data").textContent ?? "");
const models = views.map((view) => new Automaton(view));
const speller = new Speller(views);
const field = /** @type {HTMLInputElement} */ (byId("sequence"));

let drawn = models[0];
/** @type {number | null} */
let chosen = null;

/** @param {number | null} state */
function chooseState(state) {
  chosen = state;
  refresh();
  if (state !== null) byId("state").scrollIntoView({ block: "nearest" });
}

/** @param {string[]} names */
function followSequence(names) {
  field.value = speller.write(names);
  field.scrollLeft = field.scrollWidth;
  chooseState(null);
  byId("tracer").scrollIntoView({ block: "nearest" });
}

/** @param {number} level */
function showLevel(level) {
  chart.show(drawn.view, level);
  refresh();
}

function refresh() {
  const [names, isTracing] = [speller.read(field.value), field.value !== ""];
  const moves = isTracing ? drawn.trace(names).moves : [];
  const keys = moves.filter((move) => move.probability).map((move) => move.key);
  fill(
    byId("trace"),
    suggestions(drawn, names, followSequence),
    ...(isTracing ? tracePanel(models, names) : []),
    undrawnNote(drawn.view.levels, chart.level, keys, showLevel),
  );
  byId("state").hidden = chosen === null;
  fill(byId("state"), ...(chosen === null ? [] : statePanel(drawn, chosen, chooseState, followSequence)));
  for (const [side, choice] of [...byId("sides").children].entries()) {
    choice.setAttribute("aria-pressed", String(models[side] === drawn));
  }
  chart.mark(keys, chosen);
}

/** @param {Automaton} model */
function drawModel(model) {
  drawn = model;
  chart.show(model.view);
  chooseState(null);
}

document.title = views.map((view) => view.name).join(" and ");
if (differences) {
  fill(byId("title"), ...views.map((view, side) => element("div", `${"AB"[side]}: ${view.name}`)));
  fill(byId("figures"), distanceFigures(differences));
  fill(byId("sides"), ...models.map((model, side) => button("", () => drawModel(model), `Draw ${"AB"[side]}`)));
  const sides = views.map((view, side) => element("section", element("h2", `${"AB"[side]}: ${view.name}`), modelFigures(view)));
  fill(byId("panels"), differencesPanel(differences, followSequence), ...sides);
  byId("contrast").hidden = false;
} else {
  fill(byId("title"), views[0].name);
  fill(byId("figures"), modelFigures(views[0]));
  fill(
    byId("panels"),
    fit ? fitPanel(fit) : null,
    lengths ? lengthsPanel(lengths) : null,
    likeliestPanel(drawn, followSequence),
    fit ? surprisesPanel(fit, followSequence) : null,
  );
}
field.placeholder = speller.byCharacter ? "Type its characters" : "Symbols, between commas or spaces";
field.oninput = refresh;
byId("clear").onclick = () => {
  field.value = "";
  refresh();
};
const chart = new Chart(drawn.view, chooseState, refresh);
refresh();
