// Opening demos and models, and joining the page's parts.

import { download, element } from "./dom.js";
import { Crash, Engine } from "./engine.js";
import { EngravePanel } from "./engrave-panel.js";
import { chosenFiles, droppedFiles, isSceneFile, modelsAmong } from "./files.js";
import { listenToKeys, listenToPointers } from "./input.js";
import { LabelPanel, showWarnings, stem } from "./label-panel.js";
import { cancelJob, clearError, isCancellation, runJob, showError } from "./notices.js";
import { Stage } from "./stage.js";
import { listenToSwitches, showKeys, showSwitches, switchKeys } from "./switches.js";

/** @typedef {import("./files.js").Files} Files */
/** @typedef {string | import("./worker.js").Model} Content A demo's name, or a model. */

const stage = new Stage(switchKeys, { onFrame, onReply, onError });
const engravePanel = new EngravePanel(stage);
const labelPanel = new LabelPanel(stage);
const models = element("models", HTMLSelectElement);
const help = element("help", HTMLDetailsElement);
const caption = element("caption", HTMLParagraphElement);

/** @type {Content} */
let shown = new URLSearchParams(location.search).get("demo") ?? "engrave";

/** @param {Content} content */
function showPanels(content) {
  const kind = typeof content === "string" ? content : "model";
  for (const panel of document.querySelectorAll("aside > [data-for]")) {
    panel.toggleAttribute("hidden", panel.getAttribute("data-for") !== kind);
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `?demo=${kind}` ? "page" : null;
  }
  if (typeof content === "string") return;
  const name = content.main.replace(/^.*\//, "");
  [document.title, element("name", HTMLHeadingElement).textContent] = [`${name} - Graver`, name];
  const paths = modelsAmong(content.files);
  models.replaceChildren(
    ...paths.map((path) => new Option(path, path, false, path === content.main)),
  );
  element("choice", HTMLLabelElement).hidden = paths.length < 2;
  // A scene file has decals of its own.
  labelPanel.startOn(isSceneFile(content.main) ? undefined : content);
}

/**
 * What is shown stays, unless this loads.
 *
 * @param {Content} content
 * @returns {Promise<unknown>} The error, if it does not.
 */
function open(content) {
  return runJob("Loading", (signal, report) =>
    Engine.start(signal, async (engine) => {
      engine.onprogress = report;
      if (typeof content === "string") await engine.call("openDemo", content);
      else await engine.call("openModel", content, stage.size(false));
      report("Drawing");
      const { isFlat, triangles, warnings, help } = await engine.call("describe");
      await stage.show(engine, isFlat);
      shown = content;
      showPanels(content);
      showWarnings(warnings);
      showKeys(help);
      const count = `${triangles.toLocaleString("en")} triangle${triangles === 1 ? "" : "s"}`;
      element("triangles", HTMLParagraphElement).textContent = triangles ? count : "";
      if (content === "engrave") engravePanel.catchUp();
    }),
  );
}

/**
 * Opens the first model that loads. Files with no model among them join the one that is shown.
 *
 * @param {Files} files
 */
async function openFiles(files) {
  const [paths, [first]] = [modelsAmong(files), files.values()];
  if (paths.length) {
    let failure;
    for (const main of paths) {
      const error = await open({ files, main });
      failure ??= error;
      if (!error || isCancellation(error)) break;
    }
    if (failure) showError(failure);
  } else if (first && typeof shown !== "string") {
    await open({
      files: new Map([...shown.files, ...besideModel(shown.main, files)]),
      main: shown.main,
    });
  } else if (first && shown === "engrave" && first.type.startsWith("image/")) {
    engravePanel.setPicture(first);
  } else if (first) {
    showError(`There is no model here. Open the model together with ${first.name}.`);
  }
}

/**
 * @param {string} model
 * @param {Files} files
 * @returns {Files}
 */
function besideModel(model, files) {
  const folder = model.replace(/[^/]*$/, "");
  return new Map([...files].map(([path, file]) => [folder + path, file]));
}

/** @param {string} main */
function choose(main) {
  if (typeof shown !== "string") void open({ files: shown.files, main });
}

/** @param {number} count */
function step(count) {
  if (models.length < 2) return;
  models.selectedIndex = (models.selectedIndex + count + models.length) % models.length;
  choose(models.value);
}

/** @param {import("./stage.js").Frame} frame */
function onFrame(frame) {
  // Setting the same text again would drop the user's selection of it.
  if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
  showSwitches(frame.switches);
}

/** @param {import("./graver.js").Reply} reply */
function onReply(reply) {
  if (reply === "inspected") labelPanel.followClick().catch(showError);
  if (reply === "next" || reply === "previous") step(reply === "next" ? 1 : -1);
  if (reply === "help") help.open = !help.open;
  if (reply === "help" && help.open) help.scrollIntoView({ block: "nearest" });
}

/** @param {unknown} cause */
function onError(cause) {
  if (!(cause instanceof Crash)) return showError(cause);
  if (!stage.engine) return;
  stage.engine = undefined;
  void open(shown);
  showError(cause);
}

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  // Cancelling the first load would leave nothing to see.
  if (stage.engine) cancelJob();
  clearError();
});

models.onchange = () => choose(models.value);

for (const kind of ["files", "folder"]) {
  const input = element(kind, HTMLInputElement);
  element(`open-${kind}`, HTMLButtonElement).onclick = () => input.click();
  input.onchange = () => {
    void openFiles(chosenFiles(input.files));
    // The same file can then be chosen again, and the keys go to the view.
    input.value = "";
    stage.canvas.focus({ focusVisible: false });
  };
}

/** @param {DragEvent} event */
function acceptDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
}

addEventListener("dragenter", acceptDrag);
addEventListener("dragover", acceptDrag);
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  droppedFiles(event.dataTransfer).then(openFiles).catch(showError);
});

element("save", HTMLButtonElement).onclick = () => {
  const name = `${typeof shown === "string" ? shown : stem(shown.main)}.png`;
  void stage.change(async (engine) => download(await engine.call("png"), name));
};

listenToKeys(stage);
listenToPointers(stage);
listenToSwitches(stage);
showPanels(shown);
const failure = await open(shown);
if (failure) stage.dropEarlyEvents();
if (isCancellation(failure) && element("job", HTMLDivElement).hidden) {
  showError("Loading was cancelled. Choose a demo, or open a model.");
}
