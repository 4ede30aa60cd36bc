"""The jail, with Wine set up in it."""

import base64
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codex_guide.lab.inside.job import LAB, WINE, WINE_ARCHIVE, WINE_ENVIRONMENT
from codex_guide.lab.jail import Jail, JailError, open_jail
from codex_guide.lab.results import LabError
from codex_guide.lab.windows.plan import CODEX

_COMPILER = "x86_64-w64-mingw32-gcc"
_NEEDED = {WINE: "wine64", _COMPILER: "gcc-mingw-w64-x86-64-win32"}
_VARIABLES = [f"{name}={value}" for name, value in WINE_ENVIRONMENT.items()]
# The same start as a job's, for a question such as `--version`.
CODEX_COMMAND = (
    *("/usr/bin/sh", "-c", f'tar -xf {WINE_ARCHIVE} -C / && exec env "$@"', "sh"),
    *(*_VARIABLES, *CODEX),
)


def require_wine() -> None:
    missing = [package for program, package in _NEEDED.items() if not shutil.which(program)]
    if missing:
        raise LabError(f"the Windows build needs these Debian packages: {' '.join(missing)}")


@contextmanager
def open_wine_jail(binary: Path) -> Iterator[Jail]:
    require_wine()
    with open_jail(binary) as jail:
        shim = jail.own_files / "shim.dll"
        source = Path(__file__).with_name("shim.c")
        subprocess.run([_COMPILER, "-shared", "-o", shim, source], check=True)
        try:
            encoded = jail.call(["/usr/bin/python3", "-S", "-m", "inside.wine"])
        except JailError as error:
            raise LabError(f"Wine does not start in the jail: {error}") from None
        archive = jail.own_files / Path(WINE_ARCHIVE).relative_to(LAB)
        archive.write_bytes(base64.b64decode(encoded))
        for file in (shim, archive):
            file.chmod(0o755)
        yield jail
