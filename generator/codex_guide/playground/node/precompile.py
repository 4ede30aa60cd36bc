"""Run inside Pyodide: turn /sources.zip and the standard modules it needs into /python.zip.

Stock Pyodide compiles the standard library from source at every start, which is most of its time.
"""

import ast
import marshal
import sys
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER

# Python imports these only when it needs them: for huge numbers, warnings, error messages, and host
# names that are not ASCII.
IMPORTED_LATE = (
    *("_pylong", "linecache", "traceback", "warnings"),
    *("encodings.unicode_escape", "encodings.idna", "encodings.punycode"),
)
# A header for bytecode that has no source to be compared with (PEP 552).
UNCHECKED = b"\1\0\0\0" + bytes(8)


def source_files(names: list[str]) -> set[tuple[str, str]]:
    """Import the modules. Return (archive, member) for everything that is then loaded."""
    for name in (*names, *IMPORTED_LATE):
        import_module(name)
    # Built-in and frozen modules are part of the interpreter, and have no path for an origin.
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    parts = (spec.origin.partition(".zip/") for spec in specs if spec and spec.origin)
    return {(f"{archive}.zip", member) for archive, _, member in parts if member}


def named_modules(sources: zipfile.ZipFile) -> list[str]:
    """The sources themselves, and what the project's own import, even inside a function."""
    names = []
    for member in sources.namelist():
        names.append(member.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        if member.startswith("codex_guide/"):
            for node in ast.walk(ast.parse(sources.read(member))):
                if isinstance(node, ast.Import):
                    names += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names.append(node.module)
    return names


def main() -> None:
    sys.path.insert(0, "/sources.zip")
    files = source_files(named_modules(zipfile.ZipFile("/sources.zip")))
    archives = {archive: zipfile.ZipFile(archive) for archive in {file[0] for file in files}}
    with zipfile.ZipFile("/python.zip", "w") as output:
        for archive, member in sorted(files):
            code = compile(archives[archive].read(member), member, "exec", optimize=2)
            data = MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)
            # A bare ZipInfo is dated 1980, so the bytes are the same on any day.
            output.writestr(zipfile.ZipInfo(f"{member}c"), data)


main()
