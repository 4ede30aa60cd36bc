"""Turn a scenario into a job for the jail."""

import posixpath
import re
import shlex
import socket
from itertools import pairwise
from urllib.parse import urlsplit

from codex_guide.lab.inside.job import (
    ADDRESSES,
    AUTHORITY,
    LISTEN_PORT,
    LISTENING,
    MODEL_PORT,
    PACKAGE,
    PROMPT,
    PROXY_PORT,
    SSH_PORT,
    WRITTEN,
    Job,
    JobStep,
    host_name,
)
from codex_guide.lab.world.plan import usual_hosts, why_missing, world_for
from codex_guide.model.scenario import EARLIER_ANSWERS, HOME, PROJECT, Action, Scenario

ENVIRONMENT = {
    "HOME": HOME,
    "USER": "dev",
    "SHELL": "/bin/bash",
    "LANG": "C.UTF-8",
    "TERM": "xterm-256color",
    # Codex's own bubblewrap comes first, so that the host's version makes no difference.
    "PATH": f"{PACKAGE}/codex-resources:{PACKAGE}/codex-path:/usr/local/bin:/usr/bin:/bin",
}
# For what Node and uv take from no file.
RUN_ENVIRONMENT = {"NODE_EXTRA_CA_CERTS": AUTHORITY, "UV_HTTP_RETRIES": "0"}

# Newer models get the shell and patch tools only wrapped in code mode.
MODEL = "gpt-5.5"

# These come after the scenario's flags, and so win over them.
SCRIPTED_MODEL = (
    f'model="{MODEL}"',
    'model_provider="lab"',
    f'model_providers.lab={{name="lab",base_url="http://127.0.0.1:{MODEL_PORT}/v1",'
    'wire_api="responses",request_max_retries=0,stream_max_retries=0}',
)
# These only save time. They come first, so that the key sweep can show that with flags of its own.
QUICK_START = (
    "features.plugins=false",
    "features.shell_snapshot=false",
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "tui.animations=false",
)

# `app-server` takes these as the terminal interface does. It refuses or ignores the others.
APP_SERVER_FLAGS = ("-c", "--config", "--enable", "--disable")

SANDBOX_FLAGS = (
    *("-s", "--sandbox", "--yolo", "--dangerously-bypass-approvals-and-sandbox"),
    *("--approve-for-me", "--not-so-yolo", "--full-auto"),
)
# A key that picks the sandbox, above the first table.
SANDBOX_KEY = re.compile(r"(?:(?![ \t]*\[).*\n)*?(?:sandbox_mode|default_permissions) *=")

LISTENER = (
    "import select, socket, sys; sys.tracebacklimit = 0; "
    f'port = socket.create_server(("127.0.0.1", {LISTEN_PORT})); '
    f'print("{LISTENING}", bool(select.select([port], [], [], 3)[0]))'
)


def why_unsupported(scenario: Scenario) -> str | None:
    """Return why the lab cannot run the scenario, as far as that shows before running it."""
    if scenario.setup.platform != "linux":
        return f"the lab runs Linux, not {scenario.setup.platform}"
    if scenario.answer in EARLIER_ANSWERS and client_for(scenario) == "terminal":
        return f"the answer `{scenario.answer}` is not driven in the terminal interface; use `-c`"
    actions = (*scenario.first, scenario.action)
    asks_otherwise = any(action.op in ("call", "request") for action in actions)
    if asks_otherwise and client_for(scenario) == "terminal":
        return "these prompts are not driven in the terminal interface; use `-c`"
    for host in filter(None, (host for action in actions for host in action.hosts)):
        if not _stays_with_test_hosts(host):
            return f"the jail serves no test host at {host}"
    return why_missing(scenario)


def plan(scenario: Scenario) -> Job:
    *first, last = map(step_of, scenario.steps)
    folders = {f"{PROJECT}/": "", f"{HOME}/.codex/": ""}
    client = client_for(scenario)
    files = folders | {absolute(path): text for path, text in scenario.setup.files.items()}
    kinds = {**usual_hosts(scenario), **scenario.setup.hosts}
    hosts = {host_name(name): ADDRESSES[kind] for name, kind in kinds.items()}
    world = world_for(scenario, files, hosts)
    return Job(
        **world,
        **last,
        first=first,
        lasting=scenario.answer if scenario.answer in ("session", "always") else "",
        trust_hooks=scenario.answer == "accept" and scenario.action.op == "start",
        archive="",
        files=files,
        links={absolute(path): _expand(target) for path, target in scenario.setup.links.items()},
        repository=PROJECT if scenario.setup.git else "",
        cwd=absolute(scenario.setup.cwd),
        env=ENVIRONMENT
        | (RUN_ENVIRONMENT if "programs" in world else {})
        | dict(scenario.setup.env),
        hosts=hosts,
        client=client,
        argv=[f"{PACKAGE}/bin/codex", *arguments(client, scenario.setup.args)],
        may_trust=_trust_changes_nothing(scenario),
    )


def step_of(scenario: Scenario) -> JobStep:
    action = scenario.action._replace(
        path=scenario.action.path and absolute(scenario.action.path),
        to=scenario.action.to and absolute(scenario.action.to),
        writes=tuple(map(absolute, scenario.action.writes)),
        connects=tuple(map(host_name, scenario.action.connects)),
    )
    return JobStep(
        accept=scenario.answer == "accept",
        action=action._asdict(),
        script=_script(action),
        patch=patch_for(action) if action.via == "patch" else "",
    )


def absolute(path: str) -> str:
    normal = posixpath.normpath(posixpath.join(PROJECT, _expand(path)))
    return normal + "/" if path.endswith("/") else normal


def _expand(path: str) -> str:
    return re.sub(r"^~(?=/|$)", HOME, path)


def _stays_with_test_hosts(host: str) -> bool:
    """Return whether a host can only lead to a test host.

    A name does, since only the jail itself resolves names. An address may not.
    """
    try:
        url = urlsplit(f"http://{host}/")
        if (
            url.port in (0, SSH_PORT, MODEL_PORT, PROXY_PORT)
            or not url.hostname
            or ":" in url.hostname
        ):
            return False
    except ValueError:
        return False
    try:
        address = socket.inet_ntoa(socket.inet_aton(url.hostname.rstrip(".")))
    except (OSError, ValueError):
        return True
    return address in ADDRESSES.values() or address.startswith("127.")


def client_for(scenario: Scenario) -> str:
    if scenario.setup.client == "exec":
        return "exec"
    words = iter(scenario.setup.args)
    for word in words:
        flag, equals_sign, _ = word.partition("=")
        has_value = equals_sign or next(words, "")
        if flag not in APP_SERVER_FLAGS or not has_value:
            return "terminal"
    return "app-server"


def _trust_changes_nothing(scenario: Scenario) -> bool:
    """Return whether the scenario is the same with and without trust.

    Trust picks the default sandbox, and loads the project's `.codex` folders.
    """
    paths = [absolute(path) for path in (*scenario.setup.files, *scenario.setup.links)]
    if any("/.codex" in path.removeprefix(f"{HOME}/.codex") for path in paths):
        return False
    names = ["config.toml"]
    for flag, value in pairwise(scenario.setup.args):
        if flag in ("-p", "--profile"):
            names.append(f"{value}.config.toml")
    texts = {absolute(path): text for path, text in scenario.setup.files.items()}
    configs = [texts.get(f"{HOME}/.codex/{name}", "") for name in names]
    # Saving trust into an inline `projects` table can leave a file that does not parse.
    if any(re.search(r"(?m)^\W?projects\s*=", config) for config in configs):
        return False
    in_file = "CODEX_HOME" not in scenario.setup.env and any(map(SANDBOX_KEY.match, configs))
    return in_file or any(word.partition("=")[0] in SANDBOX_FLAGS for word in scenario.setup.args)


def arguments(client: str, args: tuple[str, ...]) -> list[str]:
    # The scripted model stands in for whichever one the flags name.
    args = tuple(
        MODEL if flag in ("-m", "--model") else word for flag, word in pairwise(("", *args))
    )
    flags = [*_config_flags(QUICK_START), *args, *_config_flags(SCRIPTED_MODEL)]
    words = {
        "app-server": ["app-server", *flags],
        "exec": ["exec", *flags, PROMPT],
        "terminal": [*flags, PROMPT],
    }
    return words[client]


def _config_flags(settings: tuple[str, ...]) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]


def _script(action: Action) -> str:
    path = shlex.quote(action.path)
    folder = shlex.quote(posixpath.dirname(action.path))
    return {
        "read": f"cat {path}",
        "write": f"mkdir -p {folder} && echo {WRITTEN} > {path}",
        "delete": f"rm {path}",
        "rename": f"mv {path} {shlex.quote(action.to)}",
        "connect": f"curl -fsS -m 10 {shlex.quote(f'http://{action.host}/')}",
        "listen": f"python3 -c {shlex.quote(LISTENER)}",
        "run": action.command,
        "variable": f"printenv {action.name}",
    }.get(action.op, "")


def patch_for(action: Action) -> str:
    change = {
        "write": f"*** Add File: {action.path}\n+{WRITTEN}",
        "delete": f"*** Delete File: {action.path}",
        "rename": f"*** Update File: {action.path}\n*** Move to: {action.to}\n@@\n+{WRITTEN}",
    }[action.op]
    return f"*** Begin Patch\n{change}\n*** End Patch\n"
