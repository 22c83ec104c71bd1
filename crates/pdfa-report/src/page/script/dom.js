// Elements and numbers. Text only ever enters the page as text nodes.

/** @typedef {Node | string | null | false} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector A tag and its classes, as in `span.chip.end`.
 * @param {Child[]} children
 */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return fill(made, ...children);
}

/**
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return parent;
}

/**
 * A button, or with no action a plain block that looks the same.
 * @param {string} classes
 * @param {(() => void) | null} action
 * @param {Child[]} children
 */
export function button(classes, action, ...children) {
  const made = element((action ? "button" : "div") + classes, ...children);
  made.onclick = action;
  return made;
}

/**
 * An element whose style sheet rule draws `share`, from 0 to 1.
 * @param {string} selector
 * @param {number} share
 * @param {Child[]} children
 */
export function gauge(selector, share, ...children) {
  const made = element(selector, ...children);
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

/** @param {[value: string, meaning: string][]} pairs */
export function figures(pairs) {
  return element("div.figures", ...pairs.map(([value, meaning]) => element("div", element("b", value), meaning)));
}

/**
 * Like `fill`, for a panel that may hold the keyboard's focus. That goes to the new button with the
 * same `data-role`, or else to the panel.
 * @param {HTMLElement} panel
 * @param {Child[]} children
 */
export function refill(panel, ...children) {
  const active = document.activeElement;
  const hadFocus = active !== panel && panel.contains(active);
  fill(panel, ...children);
  if (!hadFocus) return;
  const heir = panel.querySelector(`button[data-role="${active?.getAttribute("data-role")}"]:not([tabindex="-1"])`);
  (heir instanceof HTMLElement ? heir : panel).focus({ preventScroll: true });
}

/**
 * @param {string} role What `refill` knows it by.
 * @param {HTMLElement} made
 */
export function withRole(role, made) {
  made.dataset.role = role;
  return made;
}
