// Pan and zoom, by pointer, wheel and keys.

const MARGIN = 14;
const [LEAST_SCALE, MOST_SCALE] = [0.01, 4];
const MOST_FITTED = 1.15;
const DRAG_THRESHOLD = 4;

/** The least scale at which the labels can be read. */
export const READABLE = 0.75;

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has left the graph as it was fitted, so that it follows the window's size. */
  isFitted = false;

  constructor(frame, content) {
    Object.assign(this, { frame, content });
    frame.addEventListener("pointerdown", (event) => this.#drag(event));
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  scaleToFit({ width, height }) {
    const { clientWidth, clientHeight } = this.frame;
    const scales = [(clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height];
    return Math.max(Math.min(...scales, MOST_FITTED), LEAST_SCALE);
  }

  fit(box, least) {
    this.scale = Math.max(this.scaleToFit(box), least);
    this.centre(box);
  }

  closeGapAbove() {
    this.pan(0, Math.min(MARGIN - this.y, 0));
  }

  centre({ x, y, width, height }) {
    this.x = this.frame.clientWidth / 2 - (x + width / 2) * this.scale;
    this.y = this.frame.clientHeight / 2 - (y + height / 2) * this.scale;
    this.pan(0, 0);
  }

  /** Bring a box into view at a readable scale, moving as little as that takes. */
  reveal(box) {
    const scale = Math.max(Math.min(this.scale, this.scaleToFit(box)), READABLE);
    this.zoom(scale / this.scale);
    const shift = (start, length, room) => {
      const past = Math.min(room - MARGIN - (start + length), 0);
      return Math.max(MARGIN - start, past);
    };
    const [width, height] = [box.width * scale, box.height * scale];
    const [left, room] = [this.x + box.x * scale, this.frame.clientWidth];
    this.pan(
      width > room ? (room - width) / 2 - left : shift(left, width, room),
      shift(this.y + box.y * scale, height, this.frame.clientHeight),
    );
  }

  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.isFitted = false;
    this.content.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  #drag(start) {
    if (start.button !== 0) return;
    const done = new AbortController();
    const { signal } = done;
    let last = start;
    const move = (event) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === start && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
      this.frame.setPointerCapture(event.pointerId); // The click then goes to no node.
      this.pan(dx, dy);
      last = event;
    };
    addEventListener("pointermove", move, { signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => done.abort(), { signal });
    }
  }

  /** In a notebook, the wheel scrolls past the graph until that has been clicked. */
  #wheel(event) {
    const zooms = event.ctrlKey || event.metaKey; // Browsers report a pinch in this way too.
    if (!zooms && window !== top && !document.hasFocus()) return;
    event.preventDefault();
    if (!zooms) return this.pan(-event.deltaX, -event.deltaY);
    const { left, top: upper } = this.frame.getBoundingClientRect();
    const step = Math.max(-25, Math.min(25, event.deltaY));
    this.zoom(Math.exp(-step / 100), event.clientX - left, event.clientY - upper);
  }
}
