// The browser's side of `benches/compare web`. For each number on standard input, it draws so many
// frames of the plane's turn at 800×600, and prints the milliseconds that a frame took.

import { createInterface } from "node:readline";
import { launch } from "./browser.js";

const { url, browser, close } = await launch();
const page = await browser.newPage();
// The page itself is still, so it takes no time from the engine beside it.
await page.goto(`${url}?demo=sprites`);
const engine = await page.evaluateHandle(async (module) => {
  /** @type {typeof import("../site/engine.js")} */
  const { Engine } = await import(module);
  return Engine.start(new AbortController().signal, async (engine) => {
    await engine.call("openDemo", "plane");
    return engine;
  });
}, `${url}engine.js`);

let start = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const turn = { frames: Number(line), start, duration: 12_000 };
  const milliseconds = await engine.evaluate(async (engine, { frames, start, duration }) => {
    let sum = 0;
    /** @type {ImageData | undefined} */
    let shown;
    for (let frame = 0; frame < frames; frame++) {
      const drawn = await engine.call("draw", start + (duration * frame) / frames, 1, [], shown);
      [sum, shown] = [sum + drawn.milliseconds, drawn.image];
    }
    return sum / frames;
  }, turn);
  start += turn.duration;
  console.log(milliseconds);
}
await close();
