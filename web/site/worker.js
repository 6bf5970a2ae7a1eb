// Graver's side of an engine: it answers each call in turn.

import { fonts } from "./fonts.js";
import { Page, carve, help, initSync } from "./graver.js";

/** @typedef {import("./graver.js").Label} Label */
/** @typedef {{ files: Map<string, File>, main: string }} Model */
/** @typedef {{ kind: "value", value: unknown } | { kind: "error" | "crash" | "progress", text: string }} Message */
/** @typedef {"keyDown" | "keyUp" | "pointerDown" | "pointerMove" | "pointerUp" | "wheel" | "release"} InputName */
/** @typedef {{ [Name in InputName]: [Name, ...Parameters<Page[Name]>] }[InputName]} Input */

/** @type {Page} */
let page;

/**
 * @param {Message} message
 * @param {Transferable[]} transfer
 */
function post(message, transfer = []) {
  self.postMessage(message, { transfer });
}

/**
 * @param {Blob} file
 * @returns {Uint8Array}
 */
function read(file) {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
}

/**
 * @param {Model} model
 * @param {string} verb
 * @returns {import("./graver.js").FileSource}
 */
function source({ files, main }, verb) {
  return {
    paths: [...files.keys()],
    main,
    read(path) {
      post({ kind: "progress", text: `${verb} ${path.split("/").at(-1)}` });
      return read(/** @type {File} */ (files.get(path)));
    },
  };
}

/**
 * @param {Uint8Array} bytes
 * @param {string} type
 * @returns {Blob}
 */
function blob(bytes, type) {
  return new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)], { type });
}

export const calls = {
  /** @param {WebAssembly.Module} module */
  start(module) {
    initSync({ module });
  },

  /** @param {string} name */
  openDemo(name) {
    page = Page.demo(name);
  },

  /**
   * @param {Model} model
   * @param {[number, number]} size
   */
  openModel(model, size) {
    page = Page.model(source(model, "Reading"), ...size);
  },

  describe() {
    return {
      isFlat: page.isFlat(),
      triangles: page.triangles(),
      warnings: page.warnings(),
      help: help(),
    };
  },

  /** @param {Input} input */
  input([name, ...values]) {
    return /** @type {import("./graver.js").Reply} */ (Reflect.apply(page[name], page, values));
  },

  /**
   * @param {[number, number]} size
   * @param {number} now
   */
  resize(size, now) {
    page.resize(...size, now);
  },

  /**
   * @param {number} now
   * @param {number} coarseness
   * @param {string[]} keys Those whose switches to report.
   * @param {ImageData} [spare] A frame that has been shown. New memory is slow to write to.
   */
  draw(now, coarseness, keys, spare) {
    const start = performance.now();
    const drawn = page.draw(now, coarseness);
    const { width, height, isMoving, next } = drawn;
    drawn.free();
    const fits = spare?.width === width && spare.height === height;
    const image = fits ? spare : new ImageData(width, height);
    page.copyFrame(image.data);
    return {
      image,
      milliseconds: performance.now() - start,
      caption: page.caption() ?? "",
      switches: new Map(keys.map((key) => [key, page.isOn(key)])),
      isMoving,
      next,
    };
  },

  /**
   * @param {import("./graver.js").EngraveSettings} settings
   * @param {number} now
   */
  engrave(settings, now) {
    page.engrave(settings, fonts, now);
  },

  /** @param {File} file */
  setPicture(file) {
    page.setPicture(file.name, read(file));
  },

  /**
   * @param {Label} label
   * @param {number} now
   */
  label(label, now) {
    page.label(label, fonts, now);
    return { warnings: page.warnings(), moment: page.moment() };
  },

  spot: () => page.spot(),

  png: () => blob(page.png(), "image/png"),

  /**
   * @param {Model} model
   * @param {Label} label
   * @param {Float64Array} moment
   * @param {string} format
   */
  carve(model, label, moment, format) {
    const { bytes, warnings } = carve(source(model, "Carving"), label, fonts, moment, format);
    return { file: blob(bytes, "application/octet-stream"), warnings };
  },
};

self.onmessage = (
  /** @type {MessageEvent<{ name: keyof calls, values: unknown[] }>} */ { data },
) => {
  try {
    const value = Reflect.apply(calls[data.name], undefined, data.values);
    post({ kind: "value", value }, data.name === "draw" ? [value.image.data.buffer] : []);
  } catch (cause) {
    // Rust's own errors are plain ones. Any other has left its work half done.
    if (cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError) {
      post({
        kind: "crash",
        text: `Graver stopped (${cause.message}); the model may be too large for a browser.`,
      });
    } else {
      post({ kind: "error", text: cause instanceof Error ? cause.message : String(cause) });
    }
  }
};
