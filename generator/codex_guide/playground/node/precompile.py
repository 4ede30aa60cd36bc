"""Run inside Pyodide: turn /sources.zip and the standard modules it needs into /python.zip.

Stock Pyodide compiles the standard library from source at every start, which is most of its time.
This is imported as Python starts, so it keeps that work. Its own imports wait for the same reason.
"""

import marshal
import sys
import zipimport

# Python imports these only when it needs them: for huge numbers, warnings, error messages, and host
# names that are not ASCII.
IMPORTED_LATE = (
    *("_pylong", "ast", "linecache", "traceback", "warnings"),
    *("encodings.unicode_escape", "encodings.idna", "encodings.punycode"),
)
IMPORT = r"(?m)^ *(?:from ([\w.]+) import |import ([\w.]+)(?: as \w+)?$)"
# A header for bytecode that has no source to be compared with (PEP 552).
UNCHECKED = b"\1\0\0\0" + bytes(8)

# By the path of the source.
bytecode: dict[str, bytes] = {}


def compile_once(path: str, source: bytes) -> object:
    """Left alone, `zipimport` compiles each module twice, and keeps neither result."""
    if path not in bytecode:
        code = compile(source, path.partition(".zip/")[2], "exec", dont_inherit=True, optimize=2)
        bytecode[path] = marshal.dumps(code)
    return marshal.loads(bytecode[path])


def named_modules() -> list[str]:
    """The sources themselves, and what the project's own import, even inside a function."""
    import re
    import zipfile

    names = []
    with zipfile.ZipFile("/sources.zip") as sources:
        for member in (name for name in sources.namelist() if name.endswith(".py")):
            names.append(member.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
            if member.startswith("codex_guide/"):
                found = re.findall(IMPORT, sources.read(member).decode())
                names += [package or module for package, module in found]
    return names


def main() -> None:
    import zipfile
    from importlib import import_module
    from importlib.util import MAGIC_NUMBER
    from pathlib import Path

    sys.path.insert(0, "/sources.zip")
    for name in (*named_modules(), *IMPORTED_LATE):
        import_module(name)
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    # Built-in and frozen modules are part of the interpreter, and have another loader.
    texts = {
        spec.origin: spec.loader.get_data(spec.origin)
        for spec in specs
        if spec and isinstance(spec.loader, zipimport.zipimporter)
    }
    texts["/sources.zip/sitecustomize.py"] = Path("/startup.py").read_bytes()
    with zipfile.ZipFile("/sources.zip") as sources, zipfile.ZipFile("/python.zip", "w") as output:
        for data in (member for member in sources.infolist() if member.filename.endswith(".toml")):
            output.writestr(data, sources.read(data))
        for path, text in sorted(texts.items()):
            # A few were imported before this script.
            compile_once(path, text)
            # A bare ZipInfo is dated 1980, so the bytes are the same on any day.
            member = zipfile.ZipInfo(path.partition(".zip/")[2] + "c")
            output.writestr(member, MAGIC_NUMBER + UNCHECKED + bytecode[path])


zipimport._compile_source = compile_once  # type: ignore[attr-defined]
