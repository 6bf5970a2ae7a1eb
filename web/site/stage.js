// The canvas: its size, and asking an engine for each frame.

import { element } from "./dom.js";

/** @typedef {import("./engine.js").Engine} Engine */
/** @typedef {import("./worker.js").Input} Input */
/** @typedef {ReturnType<import("./engine.js").Calls["draw"]>} Frame */

/**
 * @typedef {object} Listener
 * @property {(frame: Frame) => void} onFrame
 * @property {(reply: import("./graver.js").Reply) => void} onReply
 * @property {(cause: unknown) => void} onError
 */

/** A model is drawn with no more pixels than this, however dense the screen. */
const MOST_PIXELS = 2_500_000;
/** While the view moves, its pixels grow until a frame takes no longer than this, in milliseconds. */
const SLOWEST_FRAME = 50;
const COARSEST = 4;

export class Stage {
  canvas = element("canvas", HTMLCanvasElement);
  /** @type {Engine | undefined} */
  engine;

  #box = element("stage", HTMLDivElement);
  #keys;
  #listener;
  #isFlat = false;
  /** @type {ResizeObserverSize | undefined} */
  #devicePixels;
  /** @type {Input[]} */
  #early = [];
  #coarseness = 1;
  /**
   * The latest frame, whose memory goes back to the engine for the next.
   * @type {ImageData | undefined}
   */
  #shown;
  /** The events and changes that the engine has yet to take. */
  #pending = 0;
  #isDrawing = false;
  #isStale = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {string[]} keys Those whose switches each frame reports.
   * @param {Listener} listener
   */
  constructor(keys, listener) {
    this.#keys = keys;
    this.#listener = listener;
    const observer = new ResizeObserver(([entry]) => {
      this.#devicePixels = entry?.devicePixelContentBoxSize?.[0];
      void this.change((engine) => engine.call("resize", this.size(), performance.now()));
    });
    // Only this box changes when the window moves to a denser screen. Safari does not have it.
    const hasDevicePixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(this.canvas, {
      box: hasDevicePixels ? "device-pixel-content-box" : "content-box",
    });
  }

  /**
   * The picture's size. For sprites it is the screen's own pixels.
   *
   * @param {boolean} isFlat
   * @returns {[number, number]}
   */
  size(isFlat = this.#isFlat) {
    const { width, height } = this.canvas.getBoundingClientRect();
    const [across, down] = [width * devicePixelRatio, height * devicePixelRatio];
    const scale = isFlat ? 1 : Math.min(1, Math.sqrt(MOST_PIXELS / (across * down)));
    // The browser knows how it has rounded the box, but gives the wrong one when it emulates a screen.
    const side = (/** @type {number} */ estimate, exact = 0) =>
      Math.max(1, Math.round(scale * (Math.abs(exact - estimate) <= 1 ? exact : estimate)));
    return [
      side(across, this.#devicePixels?.inlineSize),
      side(down, this.#devicePixels?.blockSize),
    ];
  }

  /**
   * Shows what an engine has opened, once it has drawn it, and ends the engine before.
   *
   * @param {Engine} engine
   * @param {boolean} isFlat
   */
  async show(engine, isFlat) {
    await engine.call("resize", this.size(isFlat), performance.now());
    const frame = await engine.call("draw", performance.now(), 2, this.#keys);
    this.engine?.close();
    [this.engine, this.#isFlat, this.#coarseness] = [engine, isFlat, 1];
    this.#present(frame);
    // The window may have changed meanwhile.
    void this.change((engine) => engine.call("resize", this.size(), 0));
    for (const input of this.#early.splice(0)) void this.send(input);
  }

  /**
   * Passes an event on. Those that come before the first engine wait for it.
   *
   * @param {Input} input
   */
  async send(input) {
    if (!this.engine) return void this.#early.push(input);
    this.#count(1);
    const reply = await this.engine.call("input", input).catch(this.#listener.onError);
    if (reply && reply !== "nothing") {
      this.#redraw();
      this.#listener.onReply(reply);
    }
    this.#count(-1);
  }

  /**
   * Makes a change through the engine, and draws it.
   *
   * @param {(engine: Engine) => Promise<void>} work
   */
  async change(work) {
    if (!this.engine) return;
    this.#count(1);
    await work(this.engine).catch(this.#listener.onError);
    this.#redraw();
    this.#count(-1);
  }

  /** Forgets the events that were meant for an engine which has failed to start. */
  dropEarlyEvents() {
    this.#early = [];
  }

  /** @param {number} change */
  #count(change) {
    this.#pending += change;
    this.#box.ariaBusy = String(this.#pending > 0 || this.#isDrawing || this.#timer !== undefined);
  }

  #redraw() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isStale = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    requestAnimationFrame(() => void this.#draw());
  }

  /** Only one frame is ever on its way, so that events never queue up behind old ones. */
  async #draw() {
    this.#isStale = false;
    const spare = this.#shown;
    this.#shown = undefined;
    const frame = await this.engine
      ?.call("draw", performance.now(), this.#coarseness, this.#keys, spare)
      .catch(this.#listener.onError);
    this.#isDrawing = false;
    if (frame) this.#present(frame);
    if (frame?.isMoving) {
      const whole = frame.milliseconds * this.#coarseness ** 2;
      this.#coarseness = Math.min(COARSEST, Math.ceil(Math.sqrt(whole / SLOWEST_FRAME)) || 1);
    }
    if (this.#isStale) this.#redraw();
    this.#count(0);
  }

  /** @param {Frame} frame */
  #present(frame) {
    const { image, next } = frame;
    // The bar starts its wait again, so that it shows only for one slow frame.
    for (const sweep of this.#box.getAnimations({ subtree: true })) sweep.currentTime = 0;
    if (this.canvas.width !== image.width || this.canvas.height !== image.height) {
      [this.canvas.width, this.canvas.height] = [image.width, image.height];
    }
    this.canvas.getContext("2d")?.putImageData(image, 0, 0);
    this.#shown = image;
    this.#listener.onFrame(frame);
    if (next !== undefined)
      this.#timer = setTimeout(() => this.#redraw(), next - performance.now() + 1);
  }
}
