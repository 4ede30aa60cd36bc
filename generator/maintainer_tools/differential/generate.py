"""Generate a scenario: a machine, settings on it, and an action aimed at what they touch."""

from codex_guide.model.scenario import PROJECT, Scenario, parse_scenario
from maintainer_tools.differential import settings
from maintainer_tools.differential.draft import USER, Draft, Table
from maintainer_tools.differential.requirements import add_requirements
from maintainer_tools.differential.scripts import add_rules, some_script

PATHS = (
    *("a", "src/new.py", "pkg/a", "docs/a b.md", "文件/筆記.txt", "-rf", "it's", ".gitignore"),
    *(".git/config", ".git/hooks/x", ".codex/x", ".agents/x", ".aws/x", "sub/.git/x", ".GIT/x"),
    *("pkg/.git/x", "src/../a", "../app2/a", "~/a", "~/.bashrc", "~/.ssh/id", "~/.codex/x"),
    *("/tmp/a", "/tmp/.git/x", "/var/tmp/a", "/srv/a", "/etc/motd"),
)
PRESETS = {"--yolo", "--dangerously-bypass-approvals-and-sandbox", "--approve-for-me"}


def generate(seed: int, index: int) -> Scenario:
    """The id ends with the scenario's features, so that a saved run can be counted again."""
    draft = Draft(f"{seed}/{index}")
    _add_machine(draft)
    settings.add_layers(draft)
    _add_flags(draft)
    # The terminal interface, which most flags need, does not start without a trust entry.
    wants_trust = draft.features & {"project-layer", "permission-flags", "profile-file"}
    settings.add_trust(draft, 0.9 if wants_trust else 0.3)
    settings.add_approvals(draft)
    has_profile = draft.chance(0.35)
    if has_profile:
        settings.add_permission_profile(draft)
    if draft.uses("sandbox-mode", 0.15 if has_profile else 0.85):
        settings.add_sandbox_mode(draft)
    for feature, probability, add in (
        ("network", 0.25, settings.add_network),
        ("requirements", 0.22, add_requirements),
        ("rules", 0.35, add_rules),
        ("any-keys", 0.3, settings.add_any_keys),
        ("environment-policy", 0.08, settings.add_environment),
    ):
        if draft.uses(feature, probability):
            add(draft)
    if draft.uses("invalid-setting", 0.02):
        draft.set(draft.layer(), *draft.pick(*settings.BAD_SETTINGS))
    if draft.uses("legacy-landlock", 0.015):
        draft.set(draft.layer(), "features.use_legacy_landlock", True)
    action = _action(draft)
    files = _files(draft)
    name = f"{seed}/{index}:{','.join(sorted(draft.features))}"
    parts = {"files": files, "links": draft.links, "env": draft.env, "args": draft.args}
    return parse_scenario({"id": name, "action": action, **parts, **draft.keys})


def features(scenario: Scenario) -> list[str]:
    return [name for name in scenario.id.partition(":")[2].split(",") if name]


def _add_machine(draft: Draft) -> None:
    if draft.uses("no-repository", 0.1):
        draft.keys["git"] = False
    if draft.uses("subfolder", 0.1):
        draft.keys["cwd"] = "pkg"
        draft.paths += ["a", "pkg/a", "pkg/.codex/x"]
    if draft.uses("TMPDIR", 0.06):
        draft.env["TMPDIR"] = draft.folder("/srv/t", 1)
    if draft.uses("links", 0.12):
        link = draft.pick("out", "src/link", "~/short", "/tmp/link")
        target = draft.pick("/srv/data", "~/.ssh", f"{PROJECT}/.git/hooks", f"{PROJECT}/docs")
        draft.links[link] = draft.folder(target, 1)
        draft.paths += [f"{link}/a"] * 4


def _add_flags(draft: Draft) -> None:
    is_exec = draft.uses("exec", 0.14)
    choices = [
        [draft.pick("-s", "--sandbox"), draft.pick(*settings.MODES, "workspace-write")],
        [f"--sandbox={draft.pick(*settings.MODES)}"],
        [draft.pick(*sorted(PRESETS))],
        ["--approve-for-me"],
    ]
    if is_exec:
        draft.keys["client"] = "exec"
        if draft.chance(0.85 if "no-repository" in draft.features else 0.1):
            draft.args.append("--skip-git-repo-check")
        if draft.chance(0.2):
            draft.args.append(draft.pick("--ignore-rules", "--ignore-user-config", "--trust"))
    if not draft.uses("permission-flags", 0.5 if is_exec else 0.12):
        return
    if draft.chance(0.65):
        draft.args += draft.pick(*choices)
    # `-a` conflicts with most presets.
    if not is_exec and draft.chance(0.1 if set(draft.args) & PRESETS else 0.5):
        draft.args += [draft.pick("-a", "--ask-for-approval"), draft.pick("never", "on-request")]
    if draft.chance(0.3):
        draft.args += ["--add-dir", draft.folder(draft.pick("/srv/data", "../lib", "/srv/my data"))]
    if draft.chance(0.15):
        draft.args += ["-C", draft.folder(draft.pick(f"{PROJECT}/pkg", "/srv/data"), 1)]
    if draft.chance(0.04):
        draft.args.append(draft.pick("--full-auto", "--strict-config"))


def _action(draft: Draft) -> Table:
    kinds = [_file_action, _file_action, _run_action]
    # A kind of action is likelier where the settings give it something to aim at.
    if draft.paths:
        kinds += [_file_action] * 4
    if draft.commands:
        kinds += [_run_action] * 6
    if draft.hosts:
        kinds += [_network_action] * 12
    elif draft.chance(0.4):
        kinds.append(_network_action)
    action = draft.pick(*kinds)(draft)
    draft.uses(f"op-{action['op']}")
    if "via" not in action and draft.uses("escalation", 0.18):
        action["escalate"] = True
    if draft.uses("accepted-prompts", 0.4 if action.get("escalate") else 0.15):
        draft.keys["answer"] = "accept"
    return action


def _file_action(draft: Draft) -> Table:
    op = draft.pick(*["write"] * 5, "read", "read", "delete", "delete", "rename")
    if draft.features & {"deny-globs", "managed-deny-read"} and draft.chance(0.4):
        op = "read"
    action = {"op": op, "path": draft.target(draft.paths, PATHS)}
    if op == "rename":
        action["to"] = draft.target(draft.paths, PATHS) + ".moved"
    if op != "read" and draft.uses("patch", 0.3):
        action["via"] = "patch"
    return action


def _network_action(draft: Draft) -> Table:
    if draft.chance(0.1):
        return {"op": "listen"}
    host = draft.pick(*draft.hosts or ["example.org"])
    name = host.lower().partition(":")[0].rstrip(".")
    if name != "localhost" and not name[0].isdigit() and draft.chance(0.96):
        draft.keys["hosts"] = {name: draft.pick(*["public"] * 8, "private", "loopback")}
        if draft.uses("declared-effects", 0.5 if "proxy-mode" in draft.features else 0.1):
            method = draft.pick("", "-I ", "-d x ", "-X DELETE ")
            return {"op": "run", "command": f"curl -fsS {method}http://{host}/", "connects": [name]}
    return {"op": "connect", "host": host}


def _run_action(draft: Draft) -> Table:
    if draft.uses("patch-in-command", 0.06):
        paths = {draft.target(draft.paths, PATHS).replace("~", "/home/dev") for _ in range(2)}
        changes = "".join(f"*** Add File: {path}.new\n+text\n" for path in sorted(paths))
        call = draft.pick("apply_patch", "cd /tmp && apply_patch")
        script = f"{call} <<'EOF'\n*** Begin Patch\n{changes}*** End Patch\nEOF"
        return {"op": "run", "command": script}
    if draft.keys.get("git", True) and draft.uses("declared-effects", 0.1):
        command, writes = draft.pick(
            ("git commit --allow-empty -m x", [".git/index.lock"]),
            (f"touch {PROJECT}/a /tmp/a", ["a", "/tmp/a"]),
            ("mkdir /home/dev/out", ["~/out"]),
        )
        return {"op": "run", "command": command, "writes": writes}
    return {"op": "run", "command": some_script(draft)}


def _files(draft: Draft) -> dict[str, str]:
    configs = {path: draft.toml(table) for path, table in draft.tables.items()}
    if configs and draft.uses("saved-on-windows", 0.04):
        path = draft.pick(*configs)
        configs[path] = "\ufeff" + f"# 設定\n{configs[path]}".replace("\n", "\r\n")
    if draft.uses("invalid-toml", 0.01):
        path = draft.pick(USER, *configs)
        configs[path] = configs.get(path, "") + draft.pick("a = “b”\n", "[a\n", 'p = "C:\\Users"\n')
    files = draft.files | configs
    if home := draft.env.get("CODEX_HOME"):
        files = {path.replace("~/.codex", home): text for path, text in files.items()}
        files[f"{home}/"] = ""
    return files
