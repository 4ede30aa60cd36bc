// The page's end of the worker. A worker that fails or takes too long is replaced.

const TIMEOUT_MS = 10_000;
// With no byte for this long, the reader is told. The download goes on, and may still finish.
const STALL_MS = 15_000;

// `message` is the key of what to tell the reader: missing, load-failed or stopped.
export class EngineError extends Error {}

// Sends "change" when `progress` or `isStalled` does.
class Engine extends EventTarget {
  // A fraction while Python loads, and null otherwise.
  progress = null;
  isStalled = false;
  #stallTimer;
  #worker = null;
  #onMessage = () => {};
  #started = null;
  #queue = Promise.resolve();

  constructor() {
    super();
    this.#warmUp();
  }

  // Requests are answered one at a time, in order.
  ask(request) {
    const text = JSON.stringify(request);
    const reply = this.#queue.then(() => this.#send(text));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  // The requests that are waiting go to the new worker.
  restartIfStalled() {
    if (this.isStalled) this.#spawn();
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
    this.#started ??= this.#load().catch((error) => {
      this.#stop();
      throw error;
    });
    return this.#started;
  }

  async #load() {
    try {
      this.#spawn();
      await this.#nextMessage("load-failed");
    } finally {
      this.#report(null);
    }
  }

  #spawn() {
    this.#worker?.terminate();
    const options = { type: "module", name: document.documentElement.lang };
    // After a retry this file's folder is spelt otherwise, and the runtime would miss the cache.
    this.#worker = new Worker(new URL("../playground/worker.js", import.meta.url), options);
    this.#worker.onerror = () => this.#onMessage({ crashed: true });
    this.#worker.onmessage = ({ data }) => this.#onMessage(data);
    this.#report(0);
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = null;
    this.#started = null;
  }

  #report(progress, isStalled = false) {
    Object.assign(this, { progress, isStalled });
    clearTimeout(this.#stallTimer);
    if (progress !== null && !isStalled) {
      this.#stallTimer = setTimeout(() => this.#report(progress, true), STALL_MS);
    }
    this.dispatchEvent(new Event("change"));
  }

  #nextMessage(failure, timeout) {
    let timer;
    return new Promise((resolve, reject) => {
      const fail = (key) => reject(new EngineError(key));
      if (timeout) timer = setTimeout(() => fail(failure), timeout);
      this.#onMessage = (data) => {
        if ("progress" in data) {
          // The count can lag behind the worker's own reading of a file.
          if (this.progress !== null) this.#report(data.progress);
        } else if (data.failed || data.crashed) fail(data.failed ?? failure);
        else resolve(data);
      };
    }).finally(() => clearTimeout(timer));
  }
}

// The theme loads this file from the page's head, so that Python starts while the rest arrives.
export const engine = new Engine();
