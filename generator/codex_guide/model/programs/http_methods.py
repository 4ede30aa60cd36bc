"""What the proxy's `limited` mode lets through: requests that only read.

From `allows_method` in network-proxy/src/config.rs.
"""

import re

from codex_guide.model.syntax.shell import read_script

READING_METHODS = ("GET", "HEAD", "OPTIONS")
_METHOD_OPTIONS = {
    **dict.fromkeys(("-d", "--data", "--data-raw", "--data-binary", "--data-urlencode"), "POST"),
    **dict.fromkeys(("-F", "--form", "--json"), "POST"),
    **dict.fromkeys(("-T", "--upload-file"), "PUT"),
}
_OTHER_OPTIONS_WITH_VALUES = ("-m", "--max-time", "-o", "--output", "-H", "--header")
_SWITCH = r"-[fsSLiIvO]+|--(fail|silent|show-error|location|head)"


def http_method(command: str) -> str | None:
    """Return the method of one plain `curl` call for `http://`. None for any other command."""
    script = read_script(command)
    if (
        script.obstacle
        or len(script.commands) != 1
        or script.commands[0][0] not in ("curl", "curl.exe")
    ):
        return None
    implied, named = "GET", None
    words = iter(script.commands[0][1:])
    for word in words:
        if word in ("-X", "--request"):
            named = next(words, None)
        elif word in _METHOD_OPTIONS or word in _OTHER_OPTIONS_WITH_VALUES:
            implied = _METHOD_OPTIONS.get(word, implied)
            next(words, None)
        elif not (word.startswith("http://") or re.fullmatch(_SWITCH, word)):
            return None
    return named or implied
