"""Tiny packages in each registry's format. They have well-known names, and none of that code."""

import gzip
import io
import json
import tarfile
import zipfile

VERSION = "1.0.0"
# Each can be imported, and run as a command.
NPM = ("left-pad", "cowsay")
PYPI = ("six", "cowsay")
CRATES = ("itoa", "anyhow")
GO_MODULE = "github.com/google/uuid"
GO_MOD = f"module {GO_MODULE}\n"
GO_FILES = {
    f"{GO_MODULE}@v{VERSION}/go.mod": GO_MOD,
    f"{GO_MODULE}@v{VERSION}/uuid.go": 'package uuid\n\nfunc NewString() string { return "" }\n',
}


def npm_manifest(name: str) -> dict[str, object]:
    return {"name": name, "version": VERSION, "bin": {name: "index.js"}}


def npm_package(name: str) -> bytes:
    code = "#!/usr/bin/env node\nmodule.exports = (text) => text;\n"
    return _tar({"package/package.json": json.dumps(npm_manifest(name)), "package/index.js": code})


def wheel(name: str) -> bytes:
    about = f"{name}-{VERSION}.dist-info"
    files = {
        f"{name}.py": "def main():\n    pass\n",
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {VERSION}\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
    }
    record = "".join(f"{path},,\n" for path in (*files, f"{about}/RECORD"))
    return zipped(files | {f"{about}/RECORD": record})


def crate(name: str) -> bytes:
    manifest = f'[package]\nname = "{name}"\nversion = "{VERSION}"\nedition = "2021"\n'
    files = {"Cargo.toml": manifest, "src/lib.rs": "", "src/main.rs": "fn main() {}\n"}
    return _tar({f"{name}-{VERSION}/{path}": text for path, text in files.items()})


def zipped(files: dict[str, str]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return content.getvalue()


def _tar(files: dict[str, str]) -> bytes:
    """Return an archive with no dates in it, so that a lock file's checksum holds across runs."""
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        for path, text in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return gzip.compress(content.getvalue(), mtime=0)
