// Runs a WASI program, with this machine's files and environment: run.mjs PROGRAM [ARGUMENT...]

import { readFile } from "node:fs/promises";
import process from "node:process";
import { WASI } from "node:wasi";

/** @type {string[]} */
const args = process.argv.slice(2);
const wasi = new WASI({
  version: "preview1",
  args,
  env: process.env,
  preopens: { "/": "/" },
  returnOnExit: true,
});
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
const { instance } = await WebAssembly.instantiate(await readFile(args[0]), imports);
process.exitCode = wasi.start(instance);
