// node precompile.mjs PYODIDE_FOLDER SOURCES.zip OUTPUT.zip
// Bytecode belongs to one Python version, so Pyodide itself has to write it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";

// The run is too short to repay V8 for optimising the WebAssembly.
setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");

const [folder, sources, output] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide({
  indexURL: folder,
  // Without the columns that tracebacks underline, the bytecode is a tenth smaller.
  env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" },
  // Under this name, Python imports the script before Pyodide's own modules.
  fsInit(FS, { sitePackages }) {
    const script = readFileSync(new URL("precompile.py", import.meta.url));
    FS.writeFile(`${sitePackages}/sitecustomize.py`, script);
  },
});
pyodide.FS.writeFile("/sources.zip", readFileSync(sources));
pyodide.FS.writeFile("/startup.py", readFileSync(new URL("startup.py", import.meta.url)));
try {
  pyodide.runPython("import sitecustomize; sitecustomize.main()");
  writeFileSync(output, pyodide.FS.readFile("/python.zip"));
} catch (error) {
  // Uncaught, Node would print the megabyte-long line that threw.
  console.error(error.message);
  process.exitCode = 1;
}
