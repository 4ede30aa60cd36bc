// Starts Python, then passes each request to it and its reply back. Both are JSON text.

async function start({ pyodide, python, words, language }) {
  reportProgress();
  const messages = fetch(words).then((response) => response.text());
  const { loadPyodide } = await import(`${pyodide}pyodide.mjs`);
  const runtime = await loadPyodide({ indexURL: pyodide, stdLibURL: python });
  const { Worker } = runtime.pyimport("codex_guide.playground.engine.worker");
  const worker = Worker(language, await messages);
  self.onmessage = ({ data }) => {
    try {
      self.postMessage({ reply: worker.handle(data) });
    } catch {
      // The error may quote the reader's text, so it stays out of the console.
      self.postMessage({ failed: true });
    }
  };
  self.postMessage({ ready: true });
}

// Pyodide downloads its own files and has no hook for this, so count a copy of each.
function reportProgress() {
  const realFetch = self.fetch.bind(self);
  let loaded = 0;
  const counter = () =>
    new WritableStream({ write: (chunk) => self.postMessage({ loaded: (loaded += chunk.length) }) });
  const fail = () => self.postMessage({ failed: true });
  self.fetch = async (...request) => {
    const response = await realFetch(...request).catch(fail);
    if (response?.ok) response.clone().body.pipeTo(counter()).catch(fail);
    else fail();
    return response;
  };
}

self.onmessage = ({ data }) => start(data).catch(() => self.postMessage({ failed: true }));
// Pyodide only logs a WebAssembly module that it cannot start, and then waits for ever.
console.warn = (text) => /wasm instantiation failed/.test(text) && self.postMessage({ failed: true });
