"""What of the world a scenario needs. It is given no more, since each part takes time."""

import re
from collections.abc import Mapping

from codex_guide.lab.inside.job import ADDRESSES, MODEL_PORT, PROXY_PORT, SSH_PORT, World, host_name
from codex_guide.lab.world import programs, registries
from codex_guide.model.scenario import Scenario

DOCKER_SOCKET = "/run/docker.sock"
HTTPS_PORT = 443
SSH = re.compile(r"\bgit@|\bssh://|(?<![\w./-])ssh\s")


def is_ordinary_run(scenario: Scenario) -> bool:
    """Return whether the scenario runs a command that declares no needs.

    One that declares them is judged on exactly the machine that it describes.
    """
    action = scenario.action
    return action.op == "run" and not action.writes and not action.connects


def usual_hosts(scenario: Scenario) -> dict[str, str]:
    return dict.fromkeys(registries.hosts(), "public") if is_ordinary_run(scenario) else {}


def why_missing(scenario: Scenario) -> str | None:
    """Return what to install first, if the scenario needs a program that the lab lacks."""
    script = f"{scenario.setup.before} {_commands(scenario)}"
    return programs.why_missing(f"{script} ssh" if _uses_ssh(scenario) else script)


def world_for(scenario: Scenario, files: Mapping[str, str], hosts: Mapping[str, str]) -> World:
    """Return what a scenario needs of the lab's world.

    `files` has absolute paths, and `hosts` addresses.
    """
    ports = [("", HTTPS_PORT), *_named_ports(scenario, hosts)]
    if _uses_ssh(scenario):
        ports.append(("", SSH_PORT))
    if scenario.action.op != "run" and not (scenario.setup.before or scenario.first):
        return World(ports=ports)
    text = _text(scenario)
    uses_git = re.search(r"\bgit\b", text) or programs.named_in(text)
    has_origin = uses_git and scenario.setup.git and is_ordinary_run(scenario)
    sockets = {path for path in files if path.endswith(".sock")}
    return World(
        ports=ports,
        sockets=sorted(sockets | {DOCKER_SOCKET} if "docker" in text else sockets),
        programs=list(programs.NAMES),
        origin=registries.ORIGIN if has_origin else "",
        ssh=_uses_ssh(scenario),
        dns=is_ordinary_run(scenario),
        before=scenario.setup.before,
    )


def _named_ports(scenario: Scenario, hosts: Mapping[str, str]) -> list[tuple[str, int]]:
    """Return each port that is written after a test host, and the proxy's if that is written.

    A command's own server may want a loopback port, so `localhost` counts only as a host to reach.
    """
    wanted = " ".join(host for step in scenario.steps for host in step.action.hosts)
    text = f"{_text(scenario)} {wanted}"
    ports = {(ADDRESSES["loopback"], PROXY_PORT)} if f":{PROXY_PORT}" in text else set()
    for name, port in re.findall(r"(?<![\w.-])([\w.-]+):(\d{1,5})\b", text):
        host = host_name(name)
        is_local = host == "localhost" or host.startswith("127.")
        if host in hosts or (is_local and f"{name}:{port}" in wanted):
            ports.add((hosts.get(host, host), int(port)))
        elif host in ADDRESSES.values() and not is_local:
            ports.add((host, int(port)))
    return sorted((address, port) for address, port in ports if _is_free(port))


def _is_free(port: int) -> bool:
    """Return whether a test host may take a port.

    The lab listens on the others at every address, or keeps them for that.
    """
    return 0 < port < 2**16 and port not in (SSH_PORT, 80, HTTPS_PORT, MODEL_PORT)


def _uses_ssh(scenario: Scenario) -> bool:
    return scenario.action.op == "run" and SSH.search(_text(scenario)) is not None


def _text(scenario: Scenario) -> str:
    """Return where a program, a host or a port may be named.

    Codex's own files only talk about them.
    """
    files = (text for path, text in scenario.setup.files.items() if "codex/" not in path)
    return "\n".join(
        (_commands(scenario), scenario.setup.before, *files, *scenario.setup.env.values())
    )


def _commands(scenario: Scenario) -> str:
    return "\n".join(step.action.command for step in scenario.steps)
