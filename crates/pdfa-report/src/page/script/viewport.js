// Pan and zoom.

/** The chart's smallest text is 12 pixels, and at this scale 11. */
const LEAST_READABLE = 0.92;
const LARGEST_FIT = 1.35;

/** A pointer that moves less than this many pixels is clicking. */
const DRAG_DISTANCE = 4;

/** What is brought into view keeps this many pixels from the edge. */
const CLEARANCE = 12;

/** @type {Record<string, [number, number] | undefined>} */
const ARROW_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {Record<string, number | undefined>} */
const ZOOM_KEYS = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 };

/**
 * The smallest rectangle of the window that holds them all.
 * @param {Element[]} elements
 */
export function bounds(elements) {
  const rects = elements.map((part) => part.getBoundingClientRect());
  const [left, top] = [Math.min(...rects.map((rect) => rect.left)), Math.min(...rects.map((rect) => rect.top))];
  const [right, bottom] = [Math.max(...rects.map((rect) => rect.right)), Math.max(...rects.map((rect) => rect.bottom))];
  return new DOMRect(left, top, right - left, bottom - top);
}

/** @param {DOMRect} rect */
export function middle(rect) {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  /** The frame's size when the view was last fitted to it. */
  #size;
  /** @type {Map<number, { x: number, y: number }>} */
  #pointers = new Map();
  /** @type {(() => void) | null} How to arrange the view again, until the reader moves it. */
  #arrange = null;

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} content
   */
  constructor(frame, content) {
    this.frame = frame;
    this.content = content;
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => this.#key(event));
    frame.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#pointers.clear();
      if (event.button === 0) this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    frame.onpointerup = frame.onpointercancel = (event) => this.#pointers.delete(event.pointerId);

    this.#size = this.#frameSize;
    new ResizeObserver(() => {
      const [before, after] = [this.#size, this.#frameSize];
      this.#size = after;
      if (this.#arrange) this.#arrange();
      else this.pan((after[0] - before[0]) / 2, (after[1] - before[1]) / 2);
    }).observe(frame);
  }

  get #frameSize() {
    return [this.frame.clientWidth, this.frame.clientHeight];
  }

  get scale() {
    return this.#scale;
  }

  /** Whether the view is still as `open` or `fit` left it. */
  get isUntouched() {
    return this.#arrange !== null;
  }

  /** Shows the whole picture. */
  fit() {
    const { frame, content } = this;
    const scale = Math.min(frame.clientWidth / content.offsetWidth, frame.clientHeight / content.offsetHeight);
    this.#scale = Math.min(scale, LARGEST_FIT) || 1;
    this.#x = (frame.clientWidth - this.#scale * content.offsetWidth) / 2;
    this.#y = (frame.clientHeight - this.#scale * content.offsetHeight) / 2;
    this.pan(0, 0);
    this.#arrange = () => this.fit();
  }

  /**
   * Shows the whole picture if it can be read, and else the part around `focus`.
   * @param {Element} focus
   */
  open(focus) {
    this.fit();
    if (this.#scale < LEAST_READABLE) {
      this.zoom(LEAST_READABLE / this.#scale);
      this.#centre([focus]);
    }
    this.#arrange = () => this.open(focus);
  }

  /**
   * Brings `parts` into view at a readable size, and with them as much of `context` as there is room for.
   * @param {Element[]} parts
   * @param {Element[]} context
   */
  present(parts, context) {
    this.#size = this.#frameSize;
    const room = this.#size.map((length) => length - 2 * CLEARANCE);
    /** @param {Element[]} shown */
    const fitting = (shown) => {
      const { width, height } = bounds(shown);
      return this.#scale * Math.min(room[0] / width, room[1] / height);
    };
    let shown = parts;
    for (const part of context) {
      if (fitting([...shown, part]) >= LEAST_READABLE) shown = [...shown, part];
    }
    const scale = Math.max(LEAST_READABLE, Math.min(this.#scale, fitting(shown)));
    if (scale !== this.#scale) this.zoom(scale / this.#scale);
    this.reveal(shown);
    this.#arrange = null;
  }

  /**
   * Moves only if some of `parts` is out of sight.
   * @param {Element[]} parts
   */
  reveal(parts) {
    const [inner, outer] = [bounds(parts), this.frame.getBoundingClientRect()];
    if (inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom) {
      this.#centre(parts);
    }
  }

  /**
   * Zooms about a point of the window.
   * @param {number} factor
   */
  zoom(factor, point = middle(this.frame.getBoundingClientRect())) {
    const { left, top } = this.frame.getBoundingClientRect();
    const change = Math.min(6, Math.max(0.02, this.#scale * factor)) / this.#scale;
    this.#scale *= change;
    this.pan((point.x - left - this.#x) * (1 - change), (point.y - top - this.#y) * (1 - change));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    this.#arrange = null;
    this.#x += x;
    this.#y += y;
    this.content.style.transform = `translate(${this.#x}px, ${this.#y}px) scale(${this.#scale})`;
  }

  /**
   * Puts `parts` as near the middle as it can without wasting room beyond the picture's edge.
   * @param {Element[]} parts
   */
  #centre(parts) {
    const [inner, outer] = [bounds(parts), this.frame.getBoundingClientRect()];
    const all = bounds([this.content, ...parts]);
    /** @type {(start: "x" | "y", size: "width" | "height") => number} */
    const shift = (start, size) => {
      const [slack, flush] = [outer[size] - all[size] - 2 * CLEARANCE, outer[start] + CLEARANCE - all[start]];
      if (slack >= 0) return flush + slack / 2;
      return Math.min(flush, Math.max(flush + slack, middle(outer)[start] - middle(inner)[start]));
    };
    this.pan(shift("x", "width"), shift("y", "height"));
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    if (!from || event.buttons !== 1) return;
    const other = [...this.#pointers.values()].find((point) => point !== from);
    const isDragging = other || this.frame.hasPointerCapture(event.pointerId);
    if (!isDragging && Math.hypot(to.x - from.x, to.y - from.y) < DRAG_DISTANCE) return;
    // Capture also keeps the end of a drag from clicking a box.
    this.frame.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, to);
    if (!other) return this.pan(to.x - from.x, to.y - from.y);
    const [before, after] = [from, to].map(({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y)));
    this.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    this.zoom(after / before, { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [direction, factor] = [ARROW_KEYS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(direction || factor)) return;
    event.preventDefault();
    if (direction) this.pan(60 * direction[0], 60 * direction[1]);
    if (factor) this.zoom(factor);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // Pinching a touchpad arrives as small turns of the wheel with the control key.
    const turn = Math.max(-0.3, Math.min(0.3, pixels * (event.ctrlKey ? 0.01 : 0.0015)));
    this.zoom(Math.exp(-turn), { x: event.clientX, y: event.clientY });
  }
}
