// Pan and zoom.

/** Below this scale names cannot be read, so a picture opens on a part of itself instead. */
const LEAST_READABLE = 0.52;
const PART_SCALE = 0.8;
const LARGEST_FIT = 1.35;

/** A pointer that moves less than this many pixels is clicking. */
const DRAG_DISTANCE = 4;

/** @type {Record<string, [number, number] | undefined>} */
const ARROW_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} content
   */
  constructor(frame, content) {
    this.frame = frame;
    this.content = content;
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => {
      const [x, y] = ARROW_KEYS[event.key] ?? [0, 0];
      this.#pan(60 * x, 60 * y);
    });
    frame.addEventListener("pointerdown", (down) => {
      let last = down;
      frame.onpointermove = (move) => {
        const [x, y] = [move.clientX - last.clientX, move.clientY - last.clientY];
        if (move.pointerId !== down.pointerId || move.buttons !== 1) return;
        if (last === down && Math.hypot(x, y) < DRAG_DISTANCE) return;
        // Capture also keeps the end of a drag from clicking a box.
        frame.setPointerCapture(move.pointerId);
        this.#pan(x, y);
        last = move;
      };
    });
    frame.addEventListener("pointerup", () => (frame.onpointermove = null));
  }

  /** Shows the whole picture. */
  fit() {
    const { frame, content } = this;
    const scale = Math.min(frame.clientWidth / content.offsetWidth, frame.clientHeight / content.offsetHeight);
    this.#scale = Math.min(scale, LARGEST_FIT) || 1;
    this.#x = (frame.clientWidth - this.#scale * content.offsetWidth) / 2;
    this.#y = (frame.clientHeight - this.#scale * content.offsetHeight) / 2;
    this.#pan(0, 0);
  }

  /**
   * Shows the whole picture if it can be read, and else the part around `focus`.
   * @param {Element} focus
   */
  open(focus) {
    this.fit();
    if (this.#scale >= LEAST_READABLE) return;
    this.zoom(PART_SCALE / this.#scale);
    this.#centre(focus);
    /** @type {(offset: number, room: number) => number} */
    const within = (offset, room) => (room > 0 ? room / 2 : Math.min(0, Math.max(room, offset)));
    this.#x = within(this.#x, this.frame.clientWidth - this.#scale * this.content.offsetWidth);
    this.#y = within(this.#y, this.frame.clientHeight - this.#scale * this.content.offsetHeight);
    this.#pan(0, 0);
  }

  /**
   * Moves only if `target` is out of sight.
   * @param {Element} target
   */
  reveal(target) {
    const [inner, outer] = [target.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    if (inner.right < outer.left || inner.left > outer.right || inner.bottom < outer.top || inner.top > outer.bottom) {
      this.#centre(target);
    }
  }

  /**
   * Zooms about a point of the frame.
   * @param {number} factor
   */
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const change = Math.min(6, Math.max(0.02, this.#scale * factor)) / this.#scale;
    this.#scale *= change;
    this.#pan((x - this.#x) * (1 - change), (y - this.#y) * (1 - change));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { left, top } = this.frame.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // Pinching a touchpad arrives as small turns of the wheel with the control key.
    const turn = Math.max(-0.3, Math.min(0.3, pixels * (event.ctrlKey ? 0.01 : 0.0015)));
    this.zoom(Math.exp(-turn), event.clientX - left, event.clientY - top);
  }

  /** @param {Element} target */
  #centre(target) {
    const [inner, outer] = [target.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    this.#pan(outer.x - inner.x + (outer.width - inner.width) / 2, outer.y - inner.y + (outer.height - inner.height) / 2);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #pan(x, y) {
    this.#x += x;
    this.#y += y;
    this.content.style.transform = `translate(${this.#x}px, ${this.#y}px) scale(${this.#scale})`;
  }
}
