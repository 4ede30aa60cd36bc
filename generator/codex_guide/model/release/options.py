"""Codex's command-line flags, from `codex --help` and utils/cli/src/shared_options.rs."""

from typing import NamedTuple

from codex_guide.model.release.schema import SANDBOX_MODES

BYPASS = "--dangerously-bypass-approvals-and-sandbox"
APPROVE_FOR_ME = "--approve-for-me"

ALIASES = {
    "-a": "--ask-for-approval",
    "-c": "--config",
    "-C": "--cd",
    "-i": "--image",
    "-m": "--model",
    "-o": "--output-last-message",
    "-p": "--profile",
    "-s": "--sandbox",
    "--yolo": BYPASS,
    "--not-so-yolo": APPROVE_FOR_ME,
    "--experimental-json": "--json",
}
KEY_ALIASES = {"use_legacy_landlock": "features.use_legacy_landlock"}


class Option(NamedTuple):
    takes_value: bool = False
    repeats: bool = False
    choices: tuple[str, ...] = ()
    only_for: str = ""
    modelled: bool = True


OPTIONS = {
    "--config": Option(True, repeats=True),
    "--enable": Option(True, repeats=True),
    "--disable": Option(True, repeats=True),
    "--add-dir": Option(True, repeats=True),
    "--image": Option(True, repeats=True),
    "--sandbox": Option(True, choices=SANDBOX_MODES),
    "--ask-for-approval": Option(True, choices=("on-request", "never"), only_for="interactive"),
    **dict.fromkeys(("--profile", "--cd", "--model", "--local-provider"), Option(True)),
    **dict.fromkeys(
        (BYPASS, APPROVE_FOR_ME, "--strict-config", "--oss", "--dangerously-bypass-hook-trust"),
        Option(),
    ),
    **dict.fromkeys(("--search", "--no-alt-screen", "--no-daemon"), Option(only_for="interactive")),
    **dict.fromkeys(
        ("--skip-git-repo-check", "--trust", "--ignore-user-config", "--ignore-rules"),
        Option(only_for="exec"),
    ),
    **dict.fromkeys(("--ephemeral", "--json"), Option(only_for="exec")),
    **dict.fromkeys(
        ("--output-last-message", "--output-schema", "--thread-source"),
        Option(True, only_for="exec"),
    ),
    "--color": Option(True, choices=("always", "never", "auto"), only_for="exec"),
    **dict.fromkeys(
        ("--worktree", "--remote", "--remote-auth-token-env", "--cyber-access-program"),
        Option(modelled=False),
    ),
}
CONFLICTS = (
    (BYPASS, "--ask-for-approval"),
    (APPROVE_FOR_ME, "--sandbox"),
    (APPROVE_FOR_ME, "--ask-for-approval"),
    (APPROVE_FOR_ME, BYPASS),
)
