"""Why a command may fail on macOS or Windows, though it has every path and host that it needs.

The lab can show neither case, so each turns "works" into "not known", and never into "fails".
"""

import re
from collections.abc import Iterator, Sequence

from codex_guide.model.decide.file_access import SandboxView
from codex_guide.model.decide.seatbelt import SeatbeltView
from codex_guide.model.host.paths import child
from codex_guide.model.policy.policy import Policy
from codex_guide.model.programs.context import CommandNeed
from codex_guide.model.verdict import Reason, because

# A tool builds things in its own folders, and then renames or removes them.
_PRUNING = ("prune", "cache", "scratch")
# The programs that leave HTTPS to Windows' own Schannel. Node, Python, uv and Go bring their own.
_USES_SCHANNEL = (
    r"(?i)(?<![\w.-])(curl|git|cargo|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)"
    r"(\.exe)?['\"]?\s"
)


def platform_doubts(
    policy: Policy, view: SandboxView | None, script: str, needs: Sequence[CommandNeed]
) -> tuple[Reason, ...]:
    """Return the reasons for not knowing that a script works, if there are any."""
    doubt = None
    if isinstance(view, SeatbeltView):
        held = filter(None, map(view.pattern_holding, _folders_at_stake(policy, needs)))
        if pattern := next(held, None):
            doubt = because("works.folders-held", pattern.location, entry=pattern.path)
    elif view and policy.windows and _may_use_schannel(script, needs):
        doubt = because("works.windows-https")
    return (doubt, policy.machine.not_established().reason) if doubt else ()


def _folders_at_stake(policy: Policy, needs: Sequence[CommandNeed]) -> Iterator[str]:
    """Yield the paths at which the script may rename or remove a folder."""
    disk = policy.machine.disk
    for verb, path, _ in needs:
        if verb in (*_PRUNING, "move") and not disk.kind(path):
            # The disk does not show what the script itself makes.
            yield path
        if verb in _PRUNING and disk.kind(path) != "file":
            names = disk.names(path) if disk.kind(path) else []
            existing = (child(path, name) for name in names)
            yield from (each for each in existing if disk.kind(each) == "folder")
            # This one stands for the folders that the program makes.
            yield child(path, "new")


def _may_use_schannel(script: str, needs: Sequence[CommandNeed]) -> bool:
    """Users report `SEC_E_NO_CREDENTIALS` in the sandbox (openai/codex issues 46726 and 42621)."""
    connects = any(need.verb == "connect" for need in needs)
    is_plain_http = "http://" in script.lower() and "https://" not in script.lower()
    return connects and not is_plain_http and re.search(_USES_SCHANNEL, script) is not None
