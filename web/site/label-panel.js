// Text on the user's model, and carving it.

import { download, element, withText } from "./dom.js";
import { Engine } from "./engine.js";
import { latest } from "./latest.js";
import { clearError, runJob } from "./notices.js";

/** @typedef {import("./worker.js").Model} Model */

const input = (/** @type {string} */ id) => element(id, HTMLInputElement);
const select = (/** @type {string} */ id) => element(id, HTMLSelectElement);

/** @param {string[]} warnings */
export function showWarnings(warnings) {
  element("warnings", HTMLUListElement).replaceChildren(
    ...warnings.map((text) => withText("li", text)),
  );
}

/**
 * A file's name without its folders and its extension.
 *
 * @param {string} path
 * @returns {string}
 */
export function stem(path) {
  return path.replace(/^.*\//, "").replace(/\.[^.]*$/, "");
}

export class LabelPanel {
  #stage;
  #update;
  #carve = element("carve", HTMLButtonElement);
  #byClick = /** @type {HTMLOptionElement} */ (select("place").querySelector('[value="spot"]'));
  /** @type {Model | undefined} */
  #model;
  /** @type {Float64Array | undefined} */
  #spot;
  /** @type {{ warnings: string[], moment: Float64Array }} */
  #shown = { warnings: [], moment: new Float64Array() };

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    this.#update = latest(() => stage.change((engine) => this.#apply(engine)));
    const form = element("label", HTMLFormElement);
    form.onsubmit = (event) => event.preventDefault();
    // The other fields change only the carving.
    for (const id of ["text", "ink", "place", "wrap", "width"])
      element(id, HTMLElement).oninput = this.#update;
    this.#carve.onclick = () =>
      runJob("Carving", (signal, report) => this.#download(signal, report));
  }

  /**
   * Starts afresh, unless it is the same model with more of its files.
   *
   * @param {Model | undefined} model
   */
  startOn(model) {
    const before = this.#model;
    element("label", HTMLFormElement).hidden = !model;
    if (
      model &&
      before &&
      model !== before &&
      model.files.get(model.main) === before.files.get(before.main)
    ) {
      this.#model = model;
      return void this.#update();
    }
    [this.#model, this.#spot] = [model, undefined];
    [this.#carve.disabled, this.#byClick.disabled] = [true, true];
    [input("text").value, input("width").value, input("depth").value] = ["", "", ""];
    select("place").value = "auto";
  }

  /** Moves the text to where the user has just clicked. */
  async followClick() {
    const spot = this.#model && (await this.#stage.engine?.call("spot"));
    if (!spot) return;
    [this.#spot, this.#byClick.disabled] = [spot, false];
    if (!input("text").value.trim()) return;
    this.#byClick.selected = true;
    await this.#update();
  }

  /** @returns {import("./graver.js").Label} */
  #label() {
    const length = (/** @type {string} */ id) => input(id).valueAsNumber || undefined;
    return {
      text: input("text").value,
      ink: input("ink").value,
      side: select("place").value,
      spot: this.#byClick.selected ? this.#spot : undefined,
      wrap: select("wrap").value,
      width: length("width"),
      depth: length("depth"),
      isRaised: select("relief").value === "raised",
    };
  }

  /** @param {Engine} engine */
  async #apply(engine) {
    const label = this.#label();
    clearError();
    this.#carve.disabled = true;
    this.#shown = await engine.call("label", label, performance.now());
    this.#carve.disabled = !label.text.trim();
    showWarnings(this.#shown.warnings);
  }

  /**
   * @param {AbortSignal} signal
   * @param {(text: string) => void} report
   */
  async #download(signal, report) {
    const [model, label, format] = [this.#model, this.#label(), select("format").value];
    if (!model) return;
    await Engine.start(signal, async (engine) => {
      engine.onprogress = report;
      const { file, warnings } = await engine.call(
        "carve",
        model,
        label,
        this.#shown.moment,
        format,
      );
      engine.close();
      showWarnings([...this.#shown.warnings, ...warnings]);
      download(file, `${stem(model.main)}-carved.${format}`);
    });
  }
}
