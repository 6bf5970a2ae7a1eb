// Serves web/dist on this machine, and opens it in headless Chromium.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

/** As a plain server might, this one does not know the type of a .wasm file. */
const TYPES = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".css", "text/css"],
  [".svg", "image/svg+xml"],
]);
/** The page must work from any folder. */
const FOLDER = "/some/folder/";

/** @returns {string} */
function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  const path = process.env.GRAVER_CHROMIUM ?? found.find(existsSync);
  if (!path) throw new Error("install Chromium, or name it in GRAVER_CHROMIUM");
  return path;
}

/** @returns {Promise<{ url: string, browser: import("playwright-core").Browser, close: () => Promise<void> }>} */
export async function launch() {
  const executablePath = findChromium();
  const server = createServer(async (request, response) => {
    const name =
      new URL(request.url ?? "", "http://localhost").pathname.slice(FOLDER.length) || "index.html";
    const body = await readFile(join(DIST, name)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES.get(extname(name)) ?? "application/octet-stream",
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-accelerated-2d-canvas",
    "--disable-gpu-compositing",
  ];
  const browser = await chromium.launch({ executablePath, args });
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { url: `http://127.0.0.1:${port}${FOLDER}`, browser, close };
}
