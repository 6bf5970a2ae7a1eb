import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import {
  CUBE,
  DESKTOP,
  PHONE,
  ROOT,
  assertAlike,
  assertUnlike,
  count,
  downloaded,
  folder,
  graver,
  native,
  onPage,
  settled,
  solid,
  write,
} from "./support.js";

const SQUARE =
  "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1 4/1\n";
const CARD = join(ROOT, "viewer/tests/cases/animated/card.gltf");
const isGreen = (red, green) => green > 100 && red < 60;
const isInk = (red, green) => red > 100 && green < 70;

const onBlankPage = (name, device, body) =>
  onPage(name, "?demo=sprites", device, async (page) => {
    await settled(page);
    await body(page);
  });

async function open(page, ...paths) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Open a model" }).click(),
  ]);
  await chooser.setFiles(paths);
  return settled(page);
}

/** As the system's file manager would. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
}

async function cameraFlags(page) {
  await page.locator("canvas").press("v");
  await settled(page);
  return (await page.locator("#caption").textContent()).split(" ");
}

function info(name, bytes) {
  return JSON.parse(graver("info", "--json", write(name, bytes)));
}

onBlankPage("every format opens as the command draws it", DESKTOP, async (page) => {
  const paths = [write("cube.obj", CUBE), CARD];
  for (const name of ["cut.stl", "cut.ply", "cut.3mf"]) {
    graver("carve", "cube.obj", "--text", "A", "-o", name);
    paths.push(join(folder, name));
  }
  for (const path of paths) {
    const picture = await open(page, path);
    assert.ok(path.endsWith(await page.locator("#name").textContent()));
    assertAlike(picture, native(picture, path, ...(await cameraFlags(page))), 0.002);
  }
});

onBlankPage(
  "a missing texture is named, and joins the model when it is dropped",
  DESKTOP,
  async (page) => {
    await drop(
      page,
      write("square.obj", SQUARE),
      write("a.mtl", "newmtl a\nmap_Kd maps\\Leaf.png\n"),
    );
    await page.getByText(/Leaf.png.*drop it here/).waitFor();
    await page.getByLabel("Words").last().fill("Ada");
    assert.equal(count(await settled(page), isGreen), 0);
    await drop(page, write("leaf.png", solid([0, 255, 0])), write("Thumbs.db", ""));
    await page.getByText(/Leaf.png/).waitFor({ state: "detached" });
    assert.ok(count(await settled(page), isInk) > 500);
    assert.ok(count(await settled(page), isGreen) > 10_000);
  },
);

onBlankPage("a dropped folder is stepped through", DESKTOP, async (page) => {
  mkdirSync(join(folder, "set/maps"), { recursive: true });
  write("set/1 bad.obj", "f 1 2 3\n");
  write("set/2.obj", SQUARE);
  write("set/10.obj", CUBE);
  write("set/a.mtl", "newmtl a\nmap_Kd maps/leaf.png\n");
  write("set/maps/leaf.png", solid([0, 255, 0]));
  await drop(page, join(folder, "set"));
  await page.getByRole("heading", { name: "2.obj" }).waitFor();
  assert.match(await page.getByRole("alert").textContent(), /1 bad.obj:1/);
  assert.ok(count(await settled(page), isGreen) > 10_000);
  await page.keyboard.press("PageDown");
  await page.getByText("12 triangles").waitFor();
});

onBlankPage("a bad file's error is text, and the page goes on", DESKTOP, async (page) => {
  const cube = await open(page, write("cube.obj", CUBE));
  for (const [name, contents, error] of [
    ["<img src=x>.obj", "v 0 0 0\nf 1 2 3\n", /^<img src=x>.obj:2.*no vertex 2/],
    ["empty.stl", "", /^empty.stl/],
    ["cut.glb", "glTF\x02\0\0\0", /^cut.glb/],
    ["chair.fbx", "Kaydara", /FBX file, which Graver does not read/],
  ]) {
    assertAlike(await open(page, write(name, contents)), cube, 0);
    assert.match(await page.getByRole("alert").textContent(), error);
  }
  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.keyboard.press("1");
  assertUnlike(await settled(page), cube);
});

onBlankPage("the mouse orbits, and the picture downloads", DESKTOP, async (page) => {
  const first = await open(page, write("cube.obj", CUBE));
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(400, 320, { steps: 4 });
  await page.mouse.up();
  const orbited = await settled(page);
  assertUnlike(orbited, first);
  await page.mouse.wheel(0, 200);
  const zoomed = await settled(page);
  assertUnlike(zoomed, orbited);
  const { name, bytes } = await downloaded(page, "Download the picture");
  assert.equal(name, "cube.png");
  assertAlike(PNG.sync.read(bytes), zoomed, 0);
});

onBlankPage("it fits a phone, where one finger orbits and two zoom", PHONE, async (page) => {
  const eye = async () => (await cameraFlags(page))[3].split(",").map(Number);
  const session = await page.context().newCDPSession(page);
  const swipe = async (...places) => {
    for (const [index, xs] of [...places, []].entries()) {
      const type = index === 0 ? "touchStart" : xs.length ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 200, id })),
      });
    }
  };
  await open(page, write("cube.obj", CUBE));
  const first = await eye();
  await swipe([200], [150], [100]);
  const orbited = await eye();
  assert.ok(orbited[2] < 0 && Math.abs(Math.hypot(...orbited) - Math.hypot(...first)) < 1e-3);
  await swipe([150, 250], [125, 275], [100, 300]);
  assert.ok(Math.abs(Math.hypot(...(await eye())) / Math.hypot(...first) - 0.5) < 0.02);

  for (const control of await page
    .locator("a, button, input, select, canvas")
    .filter({ visible: true })
    .all()) {
    const { x, width, height } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= PHONE.viewport.width && height >= 32);
  }
});

onBlankPage(
  "text goes where the click is, and carves as the command does",
  DESKTOP,
  async (page) => {
    await open(page, write("cube.obj", CUBE));
    await page.getByLabel("Words").last().fill("Ada");
    await page.getByLabel("Width").fill("0.8");
    const automatic = await settled(page);
    assert.ok(count(automatic, isInk) > 500);
    await page.locator("canvas").click({ position: { x: 380, y: 230 } });
    await page.waitForFunction(() => document.querySelector("#place").value === "spot");
    assertUnlike(await settled(page), automatic);
    const place = (await page.locator("#caption").textContent()).split("\n")[1].split(" ");

    await page.getByLabel("Depth").fill("0.25");
    for (const format of ["stl", "3mf", "ply"]) {
      await page.getByLabel("Format").selectOption(format);
      const { name, bytes } = await downloaded(page, "Download the carved model");
      graver(
        "carve",
        "cube.obj",
        "--text",
        "Ada",
        "--width",
        "0.8",
        "--depth",
        "0.25",
        ...place,
        "-o",
        `native.${format}`,
      );
      const [ours, theirs] = [
        info(name, bytes),
        info(`native.${format}`, readFileSync(join(folder, `native.${format}`))),
      ];
      assert.equal(name, `cube-carved.${format}`);
      assert.ok(ours.closed && ours.volume < 7.99 && Math.abs(ours.volume - theirs.volume) < 1e-4);
    }

    await page.getByLabel("Words").last().fill("雕刻");
    await page.getByLabel("Relief").selectOption("raised");
    await settled(page);
    const { name, bytes } = await downloaded(page, "Download the carved model");
    assert.ok(info(name, bytes).closed && info(name, bytes).volume > 8.01);
    await page.getByLabel("Words").last().fill("");
    assert.equal(count(await settled(page), isInk), 0);
  },
);

onBlankPage("an animation plays", DESKTOP, async (page) => {
  const rest = await open(page, CARD);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.getByText("Playing 1 of 2 Slide").waitFor();
  await page.waitForTimeout(300);
  await page.keyboard.press("p");
  assertUnlike(await settled(page), rest);
});

onBlankPage(
  "long work shows progress, leaves the page alive, and can be cancelled",
  DESKTOP,
  async (page) => {
    const cube = await open(page, write("cube.obj", CUBE));
    // The next worker is as busy as the largest model could make it.
    await page.route("**/worker.js", async (route) => {
      const body = `${await (await route.fetch()).text()}\nFileReaderSync.prototype.readAsArrayBuffer = () => { for (;;); };`;
      await route.fulfill({ body, contentType: "text/javascript" });
    });
    await drop(page, write("huge.obj", CUBE));
    await page.getByRole("progressbar", { name: "Reading huge.obj" }).waitFor();
    await page.keyboard.press("e");
    await page.getByRole("button", { name: "Edges", exact: true, pressed: true }).waitFor();
    await page.getByRole("button", { name: "Cancel" }).click();
    assertUnlike(await settled(page), cube);
    assert.equal(await page.getByRole("alert").count(), 0);
  },
);

onBlankPage("the keyboard reaches every control", DESKTOP, async (page) => {
  const plain = await open(page, write("cube.obj", CUBE));
  await page.getByLabel("Words").last().fill("g");
  const [labelled, reached] = [await settled(page), new Set()];
  assert.equal(await page.getByRole("button", { name: "Grid", pressed: false }).count(), 1);
  assertUnlike(labelled, plain);
  const controls = await page
    .locator("a, button, input, select, canvas, summary")
    .filter({ visible: true })
    .count();
  for (let press = 0; press < controls + 2; press++) {
    await page.keyboard.press("Tab");
    reached.add(
      await page.evaluate(() =>
        [...document.querySelectorAll("a, button, input, select, canvas, summary")].indexOf(
          document.activeElement,
        ),
      ),
    );
  }
  reached.delete(-1);
  assert.equal(reached.size, controls);

  await page.getByRole("button", { name: "Grid" }).press("Space");
  await page.getByRole("button", { name: "Grid", pressed: true }).waitFor();
  assert.equal(await page.getByRole("button", { name: "Spin", pressed: false }).count(), 1);
  await page.keyboard.press("h");
  await page.getByText("orbit the eye", { exact: true }).waitFor();
});
