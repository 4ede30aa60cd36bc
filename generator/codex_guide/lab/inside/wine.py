"""Set up Wine's files once, and write them to standard output as a tar file in Base64."""

import base64
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from .job import LAB, PACKAGE, WINE, WINE_ENVIRONMENT, WINE_PREFIX, require_jail

_OWN_FILES = Path("/usr/lib/x86_64-linux-gnu/wine/x86_64-windows")
_DRIVE = Path(WINE_PREFIX, "drive_c")


def _start_and_stop() -> None:
    env = {**os.environ, **WINE_ENVIRONMENT}
    quiet = subprocess.DEVNULL
    subprocess.run([WINE, "wineboot", "--init"], env=env, check=True, stdout=quiet)
    # The registry is saved when the server ends.
    for option in ("--kill", "--wait"):
        subprocess.run([Path(WINE).with_name("wineserver64"), option], env=env, check=False)


def _link_to_own_files() -> None:
    """Replace Wine's copies of its own files with links.

    Wine copies 700 MB of itself, which each jail would have to unpack.
    """
    for path in _DRIVE.rglob("*"):
        original = _OWN_FILES / path.name
        if original.is_file() and path.is_file() and path.stat().st_size == original.stat().st_size:
            path.unlink()
            path.symlink_to(original)


def _resemble_a_scenarios_machine() -> None:
    # Windows spells it `Users`, and Codex compares some paths letter by letter.
    shutil.rmtree(_DRIVE / "users")
    (_DRIVE / "Users/dev/AppData/Local/Temp").mkdir(parents=True)
    for registry in Path(WINE_PREFIX).glob("*.reg"):
        text = registry.read_text().replace(r"C:\\users", r"C:\\Users")
        # These would win over the variables of the scenario.
        registry.write_text(re.sub(r'(?m)^"(TEMP|TMP)"=.*\n', "", text))
    Path(WINE_PREFIX, "dosdevices/z:").unlink()
    Path(WINE_PREFIX, "wineserver").unlink(missing_ok=True)
    Path(WINE_PREFIX, ".update-timestamp").write_text("disable\n")
    (_DRIVE / "codex").symlink_to(PACKAGE)
    (_DRIVE / "windows/system32/bcryptprimitives.dll").symlink_to(f"{LAB}/shim.dll")


require_jail()
_start_and_stop()
_link_to_own_files()
_resemble_a_scenarios_machine()
archive = subprocess.run(["tar", "--create", WINE_PREFIX], capture_output=True, check=True).stdout
sys.stdout.write(base64.b64encode(archive).decode())
