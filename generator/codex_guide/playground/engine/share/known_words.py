"""The text that may enter a link unasked: words that are the same on everybody's machine.

Nothing here looks for secrets. Whatever is not listed needs the reader's tick. So list no flag
that takes a password, and no name that would tell who the reader is or where they work.
"""

import re
from collections.abc import Sequence

_NAMES = frozenset(
    """
    ~ . .. * ** C: home Users dev app root tmp var etc usr bin local opt srv run private mnt
    Library Caches AppData Local Roaming Temp ProgramData OpenAI Codex codex Desktop Documents
    Downloads src lib docs test tests build dist target out vendor node_modules data cache logs
    shared scripts secrets hooks objects refs rules config HEAD README.md AGENTS.md notes.txt
    package.json config.toml requirements.toml managed_config.toml auth.json credentials
    .git .github .gitconfig .codex .agents .aws .azure .ssh .gnupg .kube .docker .config .cache
    .local .npm .npmrc .pypirc .netrc .cargo .rustup .gradle .m2 .venv .bashrc .zshrc .profile
    .env .env* .env.* .env.local .envrc *.env *.pem *.key id_rsa id_ed25519 docker.sock
    share go pkg mod pip uv pnpm yarn gh gcloud registry
    default work team project workspace strict safe locked readonly read-only edit review net ci
    commit no-secrets
    :root :minimal :tmpdir :slash_tmp :workspace_roots :workspace :read-only :danger-full-access
    """.split()  # noqa: SIM905
)
_HOSTS = frozenset(
    """
    localhost 127.0.0.1 ::1 example.com example.org example.net api.example.com registry.example.com
    github.com api.github.com githubusercontent.com gitlab.com openai.com api.openai.com
    """.split()  # noqa: SIM905
)
_PACKAGE_MANAGER = "install ci add remove update run test build lint dev start publish exec"
# Each program, and the words that may follow it. A word is harmless only after its own program.
_ARGUMENTS = {
    "git": """status diff log show add commit push pull fetch clone checkout switch restore branch
        tag merge rebase reset clean stash remote config worktree rev-parse ls-files origin main
        --hard --force --force-with-lease --amend --no-verify --all -A -D -f -fd -m""",
    "gh": "pr issue repo run release auth api view list create merge status checks diff delete",
    "cargo": "build check test run fmt clippy fetch add install publish",
    "go": "build test run vet fmt get mod tidy download",
    "uv": "run sync add lock pip install pytest",
    "make": "all build test check lint clean install",
    "docker": "build run ps images pull push exec compose up down logs",
    "kubectl": "get describe logs apply delete pods",
    "terraform": "init plan apply destroy",
    "curl": "-s -sS -L -I -fsSL",
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _PACKAGE_MANAGER),
    **dict.fromkeys(("pip", "pip3"), "install uninstall list"),
    **dict.fromkeys(("python", "python3"), "-m -c pytest pip venv install"),
    **dict.fromkeys(("sh", "bash", "zsh"), "-c -lc"),
    **dict.fromkeys(("pytest", "node", "npx", "sudo", "ssh", "scp", "rsync", "wget", "dd"), ""),
    **dict.fromkeys(("echo", "pwd", "rg", "grep", "sed", "find", "chmod", "chown", "kill"), ""),
}
# These take flags of their own, and known paths.
_FILE_PROGRAMS = {
    "rm": "-r -f -rf -fr",
    "mkdir": "-p",
    "ls": "-l -a -la",
    "cp": "-r",
    **dict.fromkeys(("mv", "cat", "cd", "touch", "rmdir", "head", "tail"), ""),
}
_SYSTEM_FOLDER = r"^(?:/usr/local|/usr|/opt/homebrew)?/bin/"


def is_known_name(text: str) -> bool:
    """Return whether a path, a host, or a profile's or program's name may be shared unasked."""
    host = text.removeprefix("**.").removeprefix("*.")
    return host in _HOSTS or _is_known_path(text) or _is_known_command([text])


def is_known_pattern(pattern: Sequence[Sequence[str]]) -> bool:
    """Return whether a rule may be shared unasked. `pattern` has each word's alternatives."""
    words = [word for options in pattern[1:] for word in options]
    return all(_is_known_command([program, *words]) for program in pattern[0])


def _is_known_path(text: str) -> bool:
    names = filter(None, re.split(r"[/\\]", text))
    return all(re.sub(r"\.(?:config\.toml|rules)\Z", "", name) in _NAMES for name in names)


def _is_known_command(words: Sequence[str]) -> bool:
    program, arguments = re.sub(_SYSTEM_FOLDER, "", words[0]), words[1:]
    if program in _FILE_PROGRAMS:
        flags = _FILE_PROGRAMS[program].split()
        return all(word in flags or _is_known_path(word) for word in arguments)
    if program not in _ARGUMENTS:
        return False
    known = _ARGUMENTS[program].split()
    # Codex saves a script that it cannot split as the last word of a shell call.
    if program in ("sh", "bash", "zsh") and len(arguments) == 2 and arguments[0] in known:
        commands = re.split(r" && |; ", arguments[1])
        return all(_is_known_command(command.split(" ")) for command in commands)
    return all(word in known for word in arguments)
