import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { DESKTOP, ROOT, assertAlike, count, onPage } from "./support.js";

/** Runs in the browser, and returns the pixels from the top down. */
function drawWithWebGL([{ size, positions, uvs, indices }, { projection, view }]) {
  const [width, height] = size;
  const gl = new OffscreenCanvas(width, height).getContext("webgl2", { antialias: false });
  const program = gl.createProgram();
  const vertex = `uniform mat4 projection, view; attribute vec3 position; attribute vec2 uv; varying vec3 color;
    void main() { gl_Position = projection * view * vec4(position, 1); color = vec3(uv, 0.5 + 0.2 * position.y); }`;
  const fragment = "varying highp vec3 color; void main() { gl_FragColor = vec4(color, 1); }";
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  for (const [name, values, length] of [
    ["position", positions, 3],
    ["uv", uvs, 2],
  ]) {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(gl.getAttribLocation(program, name));
    gl.vertexAttribPointer(gl.getAttribLocation(program, name), length, gl.FLOAT, false, 0, 0);
  }
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), gl.STATIC_DRAW);
  gl.uniformMatrix4fv(gl.getUniformLocation(program, "projection"), false, projection);
  gl.uniformMatrix4fv(gl.getUniformLocation(program, "view"), false, view);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);

  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const row = (y) => [...pixels.subarray(4 * width * y, 4 * width * (y + 1))];
  return Array.from({ length: height }, (_, y) => row(height - 1 - y)).flat();
}

const words = ["run", "--quiet", "--package", "graver-web", "--example", "webgl_reference"];
const { views, ...model } = JSON.parse(
  execFileSync("cargo", words, { cwd: ROOT, maxBuffer: 1 << 26 }),
);

onPage(
  "projection's matrices and objparse's arrays give raster's picture in WebGL",
  "?demo=sprites",
  DESKTOP,
  async (page) => {
    const [width, height] = model.size;
    assert.equal(views.length, 2);
    for (const { pixels, ...matrices } of views) {
      const theirs = { width, height, data: await page.evaluate(drawWithWebGL, [model, matrices]) };
      assert.ok(count(theirs, (red, green, blue) => blue > 0) > 0.05 * width * height);
      // The two snap vertices to different grids, so a few pixels on edges differ.
      assertAlike({ width, height, data: pixels }, theirs, 0.004);
    }
  },
);
