// node precompile.mjs PYODIDE_FOLDER SOURCES.zip OUTPUT.zip
// Bytecode belongs to one Python version, so Pyodide itself has to write it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, sources, output] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: folder, env: { PYTHONHASHSEED: "0" } });
pyodide.FS.writeFile("/sources.zip", readFileSync(sources));
try {
  pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
  writeFileSync(output, pyodide.FS.readFile("/python.zip"));
} catch (error) {
  // Uncaught, Node would print the megabyte-long line that threw.
  console.error(error.message);
  process.exitCode = 1;
}
