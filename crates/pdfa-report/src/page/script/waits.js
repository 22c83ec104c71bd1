// Colours the chart's boxes by how long a case waits for them.

import { byId, element, fill } from "./dom.js";
import { duration, roundDuration } from "./format.js";
import { keysOf } from "./marks.js";

/** From the shortest wait to the longest. Dark text can be read on each. */
const SHADES = ["#fffbe6", "#feeaa6", "#fdcd72", "#fba254", "#f4714a"];

/** The longest wait of each shade but the last, as a rough share of the longest that is common. */
const SHADE_LIMITS = [1 / 256, 1 / 64, 1 / 16, 1 / 4];

/** The rarest waits, with this share of the traffic, do not set the scale. */
const OUTLYING = 0.01;

export class WaitColours {
  /** @param {NonNullable<import("./types.js").View["waits"]>} waits */
  constructor(waits) {
    this.waits = new Map(Object.entries(waits));
    const longest = quantile([...this.waits.values()].filter(([seconds]) => seconds > 0), 1 - OUTLYING) ?? 0;
    this.limits = SHADE_LIMITS.map((share) => roundDuration(share * longest));

    const swatches = SHADES.map((shade, index) => {
      const swatch = element("span", index < this.limits.length ? `up to ${duration(this.limits[index])}` : "longer");
      swatch.style.background = shade;
      return swatch;
    });
    fill(byId("scale"), element("b", "Median wait before the step"), ...swatches);
    const toggle = byId("colour");
    toggle.hidden = false;
    toggle.onclick = () => {
      const isOn = byId("chart").classList.toggle("timing");
      [toggle.ariaPressed, byId("scale").hidden] = [String(isOn), !isOn];
    };
  }

  /**
   * Gives each box its shade, and its wait as a tip. Of several steps into one box, the middle one by
   * traffic counts.
   * @param {Element} canvas
   */
  paint(canvas) {
    for (const cell of canvas.querySelectorAll(".symbol")) {
      const seconds = quantile(keysOf(cell).map((key) => this.waits.get(key)).filter((wait) => wait !== undefined), 0.5);
      if (seconds === undefined || !(cell instanceof SVGElement)) continue;
      cell.style.setProperty("--wait", SHADES[this.limits.filter((limit) => seconds > limit).length]);
      cell.querySelector("title")?.append(`\nafter a median wait of ${duration(seconds)}`);
    }
  }
}

/**
 * @param {[seconds: number, uses: number][]} waits
 * @param {number} share
 */
function quantile(waits, share) {
  const sorted = [...waits].sort((a, b) => a[0] - b[0]);
  let left = share * sorted.reduce((total, [, uses]) => total + uses, 0);
  return (sorted.find(([, uses]) => (left -= uses) <= 0) ?? sorted.at(-1))?.[0];
}
