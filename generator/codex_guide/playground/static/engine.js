// The page's end of the worker. A worker that fails or takes too long is replaced.

const TIMEOUT_MS = 10_000;

// `message` is the key of what to tell the reader: missing, load-failed or stopped.
export class EngineError extends Error {}

export class Engine {
  #language;
  #onProgress;
  #worker = null;
  #started = null;
  #queue = Promise.resolve();

  // `onProgress` gets a fraction while Python loads, and null afterwards.
  constructor(language, onProgress) {
    this.#language = language;
    this.#onProgress = onProgress;
  }

  // Requests are answered one at a time, in order.
  ask(request) {
    const text = JSON.stringify(request);
    const reply = this.#queue.then(() => this.#send(text));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  async #send(text) {
    await this.#start();
    try {
      return JSON.parse((await this.#exchange(text, TIMEOUT_MS)).reply);
    } catch {
      this.#stop();
      // The next request reports it if the fresh worker cannot start either.
      this.#start().catch(() => {});
      throw new EngineError("stopped");
    }
  }

  #start() {
    this.#started ??= this.#load()
      .catch((error) => {
        this.#stop();
        throw error instanceof EngineError ? error : new EngineError("load-failed");
      })
      .finally(() => this.#onProgress(null));
    return this.#started;
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = this.#started = null;
  }

  async #load() {
    const address = (path) => new URL(path, import.meta.url).href;
    this.#onProgress(0);
    this.#worker = new Worker(address("worker.js"), { type: "module" });
    const broken = new Promise((_, reject) => this.#worker.addEventListener("error", reject));
    broken.catch(() => {});
    const files = await (await fetch(address("runtime.json"), { cache: "no-cache" })).json();
    if (!files) throw new EngineError("missing");
    this.#worker.addEventListener("message", ({ data }) => {
      if (data.loaded) this.#onProgress(Math.min(data.loaded / files.bytes, 1));
    });
    const ready = this.#exchange({
      pyodide: address(files.pyodide),
      python: address(files.python),
      words: address(files.words[this.#language]),
      language: this.#language,
    });
    await Promise.race([ready, broken]);
  }

  #exchange(message, timeout) {
    let timer;
    return new Promise((resolve, reject) => {
      if (timeout) timer = setTimeout(reject, timeout);
      this.#worker.onerror = reject;
      this.#worker.onmessage = ({ data }) => data.loaded || (data.failed ? reject : resolve)(data);
      this.#worker.postMessage(message);
    }).finally(() => clearTimeout(timer));
  }
}
