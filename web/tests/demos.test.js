import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { DIST } from "../harness/browser.js";
import {
  DESKTOP,
  PHONE,
  ROOT,
  assertAlike,
  assertUnlike,
  canvas,
  count,
  difference,
  native,
  onPage,
  pixel,
  settled,
  solid,
  write,
} from "./support.js";

const DEMOS = join(ROOT, "viewer/demos");

/** The engrave demo's scene file, with some of its text replaced. */
function edited(...replacements) {
  write("rosette.png", readFileSync(join(DEMOS, "engrave/rosette.png")));
  const text = readFileSync(join(DEMOS, "engrave/engrave.toml"), "utf8");
  return write(
    "edited.toml",
    replacements.reduce((text, [old, now]) => text.replaceAll(old, now), text),
  );
}

test("the page is under 5 MB, gzipped", () => {
  const sizes = readdirSync(DIST).map((name) => gzipSync(readFileSync(join(DIST, name))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 5e6);
});

for (const demo of ["engrave", "materials"]) {
  onPage(`${demo} matches the command`, `?demo=${demo}`, DESKTOP, async (page) => {
    const picture = await settled(page);
    assertAlike(picture, native(picture, "--demo", demo));
  });
}

onPage("engrave follows its words, sizes and picture", "", DESKTOP, async (page) => {
  const first = await settled(page);
  await page.getByLabel("Words").first().fill("");
  await page.keyboard.type("SECRET");
  assertAlike(
    await settled(page),
    native(
      first,
      edited(
        ['"G"', '"S"'],
        ['"R"\nface', '"E"\nface'],
        ['"A"', '"C"'],
        ['"R"\nat', '"T"\nat'],
        ['"V"', '"R"'],
      ),
    ),
  );

  await page.keyboard.press("Control+a");
  await page.keyboard.type("GRAVER");
  await page.getByLabel("Font size").fill("50");
  assertAlike(
    await settled(page),
    native(first, edited(["height = 2.1", "height = 1.05"], ["height = 0.84", "height = 0.42"])),
  );

  await page.getByLabel("Words").first().fill("");
  await page.getByLabel("Side of the cube").fill("1");
  await page.getByLabel("Radius of the sphere").fill("0.5");
  write("green.png", solid([0, 255, 0]));
  await page
    .getByLabel("Picture on the small cube")
    .setInputFiles(write("my picture.png", solid([0, 255, 0])));
  const sizes = [
    ["size = 2\n", "size = 1\n"],
    ["-1.35, 1,", "-1.35, 0.5,"],
    ["1.15\n", "0.5\n"],
    ["1.85, 1.15", "1.85, 0.5"],
  ];
  assertAlike(
    await settled(page),
    native(first, edited(...sizes, [/ink = .*/g, 'ink = "transparent"'], ["rosette", "green"])),
  );

  await page.getByLabel("Picture on the small cube").setInputFiles(write("bad.png", "no picture"));
  assert.match(await page.getByRole("alert").textContent(), /^bad.png: not a PNG/);
});

onPage("engrave writes Chinese in the browser's font", "?demo=engrave", DESKTOP, async (page) => {
  const pictures = [];
  for (const words of ["", "一一一", "当雕刻光与影"]) {
    await settled(page);
    await page.getByLabel("Words").first().fill(words);
    pictures.push(await settled(page));
  }
  // With no font, every character would be the same box.
  const [thin, dense] = [1, 2].map((index) => difference(pictures[0], pictures[index]));
  assert.ok(thin > 0.002 && dense > 3 * thin, `${thin} ${dense}`);
  assert.ok(count(pictures[2], (red, green, blue) => blue > 150 && red < 80) > 100);
});

onPage(
  "the plane spins, and takes keys with no click first",
  "?demo=plane",
  DESKTOP,
  async (page) => {
    await page.getByRole("button", { name: "Spin", pressed: true }).waitFor();
    const spinning = await page.locator("canvas").evaluate((it) => it.toDataURL());
    await page.waitForFunction(
      (before) => document.querySelector("canvas").toDataURL() !== before,
      spinning,
    );
    await page.keyboard.press("Enter");
    const home = await settled(page);
    assertAlike(home, native(home, "--demo", "plane"));
    for (let press = 0; press < 10; press++) await page.keyboard.press("ArrowRight");
    assertAlike(
      await settled(page),
      native(home, "--demo", "plane", "--camera-azimuth-angle", "20"),
    );

    // A Russian keyboard's D, and then the same turn back.
    await page.keyboard.press("Enter");
    await page.dispatchEvent("body", "keydown", { key: "в", code: "KeyD" });
    assertUnlike(await settled(page), home);
    await page.keyboard.press("a");
    assertAlike(await settled(page), home);
    await page.keyboard.press("NumpadAdd");
    assertUnlike(await settled(page), home);
  },
);

onPage(
  "a key that is pressed while the page loads is not lost",
  "?demo=plane",
  DESKTOP,
  async (page) => {
    await page.route("**/*.wasm", async (route) => {
      await page.keyboard.press("Enter");
      await route.continue();
    });
    await page.reload();
    await page.getByRole("button", { name: "Spin", pressed: false }).waitFor();
  },
);

onPage(
  "sprites match the command, and pan by the keys",
  "?demo=sprites",
  { viewport: { width: 1400, height: 900 } },
  async (page) => {
    await page
      .locator("#stage")
      .evaluate((it) => Object.assign(it.style, { width: "1024px", height: "768px" }));
    await page.waitForFunction(() => document.querySelector("canvas").width === 1024);
    const picture = await settled(page);
    assertAlike(picture, native(picture, "--demo", "sprites"), 0);
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(pixel(await settled(page), 400 - 23, 300), pixel(picture, 400, 300));
    assertUnlike(await canvas(page), picture);
  },
);

for (const device of [PHONE, { viewport: { width: 901, height: 603 }, deviceScaleFactor: 2 }]) {
  onPage(
    `a texel is a pixel of a screen ${device.deviceScaleFactor} times as dense`,
    "?demo=sprites",
    device,
    async (page) => {
      await settled(page);
      const screen = PNG.sync.read(await page.locator("canvas").screenshot());
      const landscape = PNG.sync.read(readFileSync(join(DEMOS, "sprites/landscape.png")));
      const liesAt = (left, top) => {
        const part = new PNG({ width: 512, height: 512 });
        PNG.bitblt(screen, part, left, top, 512, 512);
        return part.data.equals(landscape.data);
      };
      const [left, top] = [screen.width, screen.height].map((side) => (side >> 1) - 256);
      const near = [-2, -1, 0, 1, 2];
      assert.ok(near.some((x) => near.some((y) => liesAt(left + x, top + y))));
    },
  );
}

onPage("an unknown demo is an error", "?demo=<b>", DESKTOP, async (page) => {
  assert.match(await page.getByRole("alert").textContent(), /no demo "<b>"; choose engrave/);
});
