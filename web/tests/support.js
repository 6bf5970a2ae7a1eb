import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { launch } from "../harness/browser.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const GRAVER = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release/graver");
const PATIENCE = 60_000;

export const DESKTOP = { viewport: { width: 1000, height: 620 } };
export const PHONE = {
  viewport: { width: 390, height: 750 },
  deviceScaleFactor: 3,
  hasTouch: true,
  isMobile: true,
};

export const CUBE = `v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1
f 5 6 7 8\nf 2 1 4 3\nf 6 2 3 7\nf 1 5 8 4\nf 8 7 3 4\nf 1 2 6 5\n`;

let launched;
export const folder = mkdtempSync(join(tmpdir(), "graver-web-"));
before(async () => (launched = await launch()));
after(async () => {
  await launched?.close();
  rmSync(folder, { recursive: true });
});

export function write(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export function graver(...words) {
  return execFileSync(GRAVER, words, { cwd: folder, maxBuffer: 1 << 28 });
}

/** The command's picture, at the size of another. */
export function native({ width, height }, ...words) {
  return PNG.sync.read(graver("render", "-o", "-", "--resolution", `${width}x${height}`, ...words));
}

export function solid(color, width = 8, height = 8) {
  const picture = new PNG({ width, height });
  picture.data.fill(Buffer.from([...color, 255]));
  return PNG.sync.write(picture);
}

export function pixel({ data, width }, x, y) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
}

export function count({ data }, isWanted) {
  let found = 0;
  for (let at = 0; at < data.length; at += 4)
    found += isWanted(data[at], data[at + 1], data[at + 2]) ? 1 : 0;
  return found;
}

/** The share of the pixels that differ by more than rounding. */
export function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let differing = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    differing += [0, 1, 2, 3].some((it) => Math.abs(a.data[at + it] - b.data[at + it]) > 3) ? 1 : 0;
  }
  return differing / (a.width * a.height);
}

export function assertAlike(a, b, share = 0.0005) {
  assert.ok(difference(a, b) <= share, `${difference(a, b)} of the pixels differ`);
}

export function assertUnlike(a, b) {
  assert.ok(difference(a, b) > 0.002, "the picture has not changed");
}

export async function canvas(page) {
  const uri = await page.locator("canvas").evaluate((it) => it.toDataURL());
  return PNG.sync.read(Buffer.from(uri.split(",")[1], "base64"));
}

/** The canvas, once all that was asked for has been drawn in full. */
export async function settled(page) {
  await page.waitForFunction(
    () =>
      document.querySelector("#job").hidden &&
      document.querySelector("#stage").ariaBusy === "false",
  );
  return canvas(page);
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** A test on a new page, which must raise no error and ask for nothing but its own files. */
export function onPage(name, query, device, body) {
  test(name, { timeout: 4 * PATIENCE }, async () => {
    const context = await launched.browser.newContext(device);
    const [page, faults] = [await context.newPage(), []];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const isOwn = request.method() === "GET" && request.url().startsWith(launched.url);
      if (!isOwn) faults.push(request.url());
    });
    try {
      await page.goto(launched.url + query);
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}
