// The buttons that stand for keys, and the list of keys.

import { element, withText } from "./dom.js";

const buttons = [...element("switches", HTMLDivElement).querySelectorAll("button")];

/** The keys that switch something on and off. */
export const switchKeys = buttons
  .filter((it) => "switch" in it.dataset)
  .map((it) => it.dataset.key ?? "");

/** @param {import("./stage.js").Stage} stage */
export function listenToSwitches(stage) {
  for (const button of buttons) {
    const { key = "", shift } = button.dataset;
    button.onclick = (event) =>
      void stage.send(["keyDown", key, "", shift !== undefined, false, event.timeStamp]);
  }
}

/** @param {Map<string, boolean | undefined>} switches Undefined for those that the scene lacks. */
export function showSwitches(switches) {
  for (const button of buttons) {
    const { key = "", with: companion, while: condition } = button.dataset;
    if ("switch" in button.dataset) {
      button.hidden = switches.get(key) === undefined;
      button.ariaPressed = String(switches.get(key) ?? false);
    } else if (companion) {
      button.hidden = switches.get(companion) === undefined;
    } else if (condition) {
      button.hidden = !switches.get(condition);
    }
  }
}

/** @param {string[]} help Each control and then what it does, in turn. */
export function showKeys(help) {
  const cells = help.map((text, index) => withText(index % 2 ? "dd" : "dt", text));
  element("keys", HTMLDListElement).replaceChildren(...cells);
}
