"""Short ways to write scenarios."""

from codex_guide.model.evaluate import evaluate
from codex_guide.model.scenario import parse_scenario

CONFIG = "~/.codex/config.toml"
RULES = "~/.codex/rules/default.rules"
WORKSPACE = 'sandbox_mode = "workspace-write"\n'
PROXY = (
    WORKSPACE
    + "[sandbox_workspace_write]\nnetwork_access = true\n"
    + "[features.network_proxy]\nenabled = true\n[features.network_proxy.domains]\n"
)
PROFILE = (
    'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
    "[permissions.p.filesystem]\n"
)


def verdict(action, config=WORKSPACE, rules=None, files=None, **keys):
    texts = {CONFIG: config, **({} if rules is None else {RULES: rules}), **(files or {})}
    return evaluate(parse_scenario({"files": texts, "action": action, **keys}))


def run(command):
    return {"op": "run", "command": command}


def write(path, **keys):
    return {"op": "write", "path": path, **keys}
