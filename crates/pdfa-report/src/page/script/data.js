// The data that pdfa put into the page.

import { byId } from "./dom.js";

/** @type {import("./types.js").Page} */
export const page = JSON.parse(byId("data").textContent ?? "");
