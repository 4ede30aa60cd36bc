"""Read paths as Codex does: as UTF-8, whatever the locale.

Python reads them in the locale's encoding. Under Big5, a Chinese folder would not be the one
that the config trusts.
"""

import locale
import os
import re
import sys
from pathlib import Path


def restart_in_utf8_mode() -> None:
    """Restart Python unless it reads paths as UTF-8, as it always does on macOS and Windows."""
    if sys.getfilesystemencoding() == "utf-8":
        return
    # `sys.argv` will not do: Big5 and GBK do not give back every byte that they decoded.
    _, *arguments = Path("/proc/self/cmdline").read_bytes().split(b"\0")[:-1]
    # The terminal still expects its own encoding.
    env = os.environ | {"PYTHONIOENCODING": f"{sys.stdout.encoding}:backslashreplace"}
    python = os.fsencode(sys.executable)
    os.execve(python, [python, b"-X", b"utf8", *arguments], env)


def typed_text(word: str) -> str:
    """Return an action's word as the characters that the reader typed.

    Bytes that are neither UTF-8 nor a name on the disk are decoded in the locale's encoding. The
    agent writes its commands in UTF-8, so it is the characters that the reader asks about.
    """
    # Python keeps each byte that is not UTF-8 as one of these surrogates.
    through_last_odd_name = re.match(r"(?s).*[\udc80-\udcff][^/]*", word)
    if through_last_odd_name is None or os.path.lexists(through_last_odd_name[0]):
        return word
    return os.fsencode(word).decode(locale.getencoding(), "surrogateescape")
