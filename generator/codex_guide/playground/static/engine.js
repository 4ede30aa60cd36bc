// The page's end of the worker. A worker that fails or takes too long is replaced.

const TIMEOUT_MS = 10_000;

// `message` is the key of what to tell the reader: missing, load-failed or stopped.
export class EngineError extends Error {}

class Engine {
  // A fraction while Python loads, and null otherwise.
  #progress = null;
  #onProgress = () => {};
  #worker = null;
  #started = null;
  #queue = Promise.resolve();

  constructor() {
    this.#warmUp();
  }

  watchProgress(callback) {
    this.#onProgress = callback;
    callback(this.#progress);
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
    this.#worker.postMessage(text);
    try {
      return JSON.parse((await this.#nextMessage("stopped", TIMEOUT_MS)).reply);
    } catch (error) {
      this.#stop();
      this.#warmUp();
      throw error;
    }
  }

  // If this fails, the next request tries again, and reports it.
  #warmUp() {
    this.#start().catch(() => {});
  }

  #start() {
    this.#started ??= this.#load();
    return this.#started;
  }

  async #load() {
    const options = { type: "module", name: document.documentElement.lang };
    this.#worker = new Worker(new URL("worker.js", import.meta.url), options);
    this.#report(0);
    try {
      await this.#nextMessage("load-failed");
    } catch (error) {
      this.#stop();
      throw error;
    } finally {
      this.#report(null);
    }
  }

  #stop() {
    this.#worker.terminate();
    this.#worker = this.#started = null;
  }

  #report(progress) {
    this.#progress = progress;
    this.#onProgress(progress);
  }

  #nextMessage(failure, timeout) {
    let timer;
    return new Promise((resolve, reject) => {
      const fail = (key) => reject(new EngineError(key));
      if (timeout) timer = setTimeout(() => fail(failure), timeout);
      this.#worker.onerror = () => fail(failure);
      this.#worker.onmessage = ({ data }) => {
        if (data.progress) this.#report(data.progress);
        else if (data.failed) fail(data.failed);
        else resolve(data);
      };
    }).finally(() => clearTimeout(timer));
  }
}

// The theme loads this file from the page's head, so that Python starts while the rest arrives.
export const engine = new Engine();
