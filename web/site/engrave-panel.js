// The engrave demo's words, sizes and picture.

import { element } from "./dom.js";
import { latest } from "./latest.js";
import { clearError } from "./notices.js";

/** Three faces of the cube, and three places on the sphere. */
const PLACES = 6;

const input = (/** @type {string} */ id) => element(id, HTMLInputElement);

/**
 * Shares out the words or, if there is only one, its letters.
 *
 * @param {string} text
 * @returns {string[]}
 */
function pieces(text) {
  const words = text.trim().split(/\s+/);
  const letters = [...new Intl.Segmenter().segment(text.trim())].map((it) => it.segment);
  const [units, joint] = words.length > 1 ? [words, " "] : [letters, ""];
  const count = Math.min(PLACES, units.length);
  const start = (/** @type {number} */ piece) => Math.ceil((piece * units.length) / count);
  return Array.from({ length: count }, (_, piece) =>
    units.slice(start(piece), start(piece + 1)).join(joint),
  );
}

export class EngravePanel {
  #form = element("engrave", HTMLFormElement);
  /** @type {File | undefined} */
  #newPicture;
  #update;

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.#update = latest(() => stage.change((engine) => this.#apply(engine)));
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.oninput = ({ target }) => {
      if (target === input("picture")) this.#newPicture = input("picture").files?.[0];
      void this.#update();
    };
  }

  /** @param {File} file */
  setPicture(file) {
    [this.#newPicture, input("picture").value] = [file, ""];
    void this.#update();
  }

  /** The browser keeps a form's values over a reload, and the user may type while the page loads. */
  catchUp() {
    const isChanged = [...this.#form.querySelectorAll("input")].some(
      (it) => it.value !== it.defaultValue,
    );
    this.#newPicture = input("picture").files?.[0];
    if (isChanged) void this.#update();
  }

  /** @param {import("./engine.js").Engine} engine */
  async #apply(engine) {
    for (const output of this.#form.querySelectorAll("output")) {
      output.value = output.parentElement?.querySelector("input")?.value ?? "";
    }
    clearError();
    const picture = this.#newPicture;
    this.#newPicture = undefined;
    if (picture) await engine.call("setPicture", picture);
    const settings = {
      pieces: pieces(input("words").value),
      fontScale: input("font-size").valueAsNumber / 100,
      side: input("side").valueAsNumber,
      radius: input("radius").valueAsNumber,
    };
    await engine.call("engrave", settings, performance.now());
  }
}
