// A worker that runs Graver, so that the page never waits for it.
//
// Each model and each carving has its own. So ending one cancels its work and frees its memory, and
// a file that fails cannot harm what is shown.

/** @typedef {typeof import("./worker.js").calls} Calls */
/** @typedef {import("./worker.js").Message} Message */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @returns {Promise<WebAssembly.Module>} */
async function compile() {
  const response = await fetch(new URL("graver_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`Graver did not load: the server says ${response.status}.`);
  // Streaming would need the server to know the type of a .wasm file.
  return WebAssembly.compile(await response.arrayBuffer()).catch(() => {
    throw new Error("This browser cannot run Graver, which needs WebAssembly with SIMD.");
  });
}

/** An error after which an engine cannot go on. */
export class Crash extends Error {}

export class Engine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /**
   * The calls that await their answers, which come in order.
   * @type {{ resolve: (value: never) => void, reject: (cause: Error) => void }[]}
   */
  #waiting = [];
  /** @type {Error | undefined} */
  #end;
  /** @type {((text: string) => void) | undefined} */
  onprogress;

  constructor() {
    this.#worker.onerror = () => this.close(new Crash("Graver's worker did not start."));
    this.#worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      if (data.kind === "value") this.#waiting.shift()?.resolve(/** @type {never} */ (data.value));
      else if (data.kind === "error") this.#waiting.shift()?.reject(new Error(data.text));
      else if (data.kind === "progress") this.onprogress?.(data.text);
      else this.close(new Crash(data.text));
    };
  }

  /**
   * Does some work on a new engine. The engine ends if that fails, or if `signal` aborts it.
   *
   * @template T
   * @param {AbortSignal} signal
   * @param {(engine: Engine) => Promise<T>} work
   * @returns {Promise<T>}
   */
  static async start(signal, work) {
    const engine = new Engine();
    const close = () => engine.close();
    signal.addEventListener("abort", close);
    try {
      compiled ??= compile();
      const module = await compiled.catch((cause) => {
        compiled = undefined;
        throw cause;
      });
      await engine.call("start", module);
      return await work(engine);
    } catch (cause) {
      close();
      throw cause;
    } finally {
      signal.removeEventListener("abort", close);
      engine.onprogress = undefined;
    }
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>} values
   * @returns {Promise<ReturnType<Calls[Name]>>}
   */
  call(name, ...values) {
    if (this.#end) return Promise.reject(this.#end);
    const frames = /** @type {unknown[]} */ (values).filter((it) => it instanceof ImageData);
    this.#worker.postMessage(
      { name, values },
      frames.map((it) => it.data.buffer),
    );
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {Error} cause */
  close(cause = new DOMException("cancelled", "AbortError")) {
    this.#worker.terminate();
    this.#end ??= cause;
    for (const call of this.#waiting.splice(0)) call.reject(cause);
  }
}
