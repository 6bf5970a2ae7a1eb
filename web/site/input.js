// From the browser's keys and pointers to the stage.

/** @typedef {import("./stage.js").Stage} Stage */

/** What the wheel gives for one notch: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];
/** A touchpad's pinch comes as small turns of the wheel, with Ctrl. */
const PINCH_GAIN = 7;
/** The keys that would scroll the page. */
const SCROLLING = /^(Arrow|Page| $)/;

/**
 * Whether the focused element has a use of its own for a key.
 *
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element) || key === "Escape") return false;
  if (target.matches("#help *") && SCROLLING.test(key)) return true;
  return (
    target.matches("input, select") ||
    (target.matches("a, button, summary") && ["Enter", " "].includes(key))
  );
}

/** @param {Stage} stage */
export function listenToKeys(stage) {
  addEventListener("keydown", (event) => {
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isShortcut || isTaken(event)) return;
    if (SCROLLING.test(event.key)) event.preventDefault();
    void stage.send([
      "keyDown",
      event.key,
      event.code,
      event.shiftKey,
      event.repeat,
      event.timeStamp,
    ]);
  });
  // A browser's autofill sends this event with no key in it.
  addEventListener(
    "keyup",
    (event) => void stage.send(["keyUp", event.code ?? "", event.timeStamp]),
  );
  addEventListener("blur", (event) => void stage.send(["release", event.timeStamp]));
}

/** @param {Stage} stage */
export function listenToPointers(stage) {
  const { canvas } = stage;
  /** @type {(event: MouseEvent) => [number, number]} */
  const place = (event) => {
    const [box, [width, height]] = [canvas.getBoundingClientRect(), stage.size()];
    return [
      ((event.clientX - box.x) * width) / box.width,
      ((event.clientY - box.y) * height) / box.height,
    ];
  };
  canvas.onpointerdown = (event) => {
    if (event.button > 1) return;
    const pans = event.button === 1 || event.shiftKey;
    const button = pans ? "pan" : event.pointerType === "mouse" ? "main" : "finger";
    canvas.setPointerCapture(event.pointerId);
    void stage.send(["pointerDown", event.pointerId, ...place(event), button, event.timeStamp]);
  };
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    void stage.send(["pointerMove", event.pointerId, ...place(event), event.timeStamp]);
  };
  canvas.onpointerup = (event) => void stage.send(["pointerUp", event.pointerId, event.timeStamp]);
  canvas.onpointercancel = (event) => void stage.send(["release", event.timeStamp]);
  canvas.onwheel = (event) => {
    event.preventDefault();
    const notches =
      (-event.deltaY * (event.ctrlKey ? PINCH_GAIN : 1)) / (NOTCH[event.deltaMode] ?? 1);
    void stage.send(["wheel", notches, ...place(event), event.timeStamp]);
  };
}
