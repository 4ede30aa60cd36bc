"""Config layers, and the settings in them."""

from codex_guide.model.config.layers import merge
from codex_guide.model.scenario import PROJECT
from maintainer_tools.differential.draft import USER, Draft, Table
from maintainer_tools.differential.keys import ODD_VALUES, SOME_FILE, settings

MODES = ("read-only", "workspace-write", "danger-full-access")
FOLDERS = ("/srv/data", "/srv/data/keep", "~/lib", "~/.cache/pip", "~/文件", "/srv/my data")
PROJECT_FOLDERS = ("docs", "src", "src/gen", ".git", ".codex", ".agents", "secrets", "pkg")
SECRETS = (".env", "a/b.env", ".env.local", "src/deep/er/id.key", "secrets/token", "x.pem", "A.ENV")
GLOBS = ("**/*.env", "*.env", "**/.env*", ".env*", "**/*.key", "secrets/**", "*/*.env", "?.pem")
DOMAINS = {
    "example.org": ("example.org", "EXAMPLE.org", "example.org.", "www.example.org"),
    "*.example.org": ("example.org", "api.example.org", "a.b.example.org", "badexample.org"),
    "**.example.org": ("example.org", "a.b.example.org", "example.org.evil.test"),
    "api.example.org": ("api.example.org", "v2.api.example.org"),
    "Example.COM.": ("example.com", "example.com:80"),
    "example.com:443": ("example.com",),
    "api?.example.com": ("api1.example.com", "api12.example.com"),
    "cdn*.example.com": ("cdn.example.com", "cdn.a.example.com"),
    "localhost": ("localhost", "127.0.0.1"),
    "127.0.0.1": ("127.0.0.1", "localhost", "127.0.0.2"),
    "10.9.8.7": ("10.9.8.7",),
    "10.*": ("10.9.8.7",),
    "192.88.99.10": ("192.88.99.10",),
    "*": ("other.test", "localhost", "10.9.8.7", "192.88.99.10"),
}
# These look like permission settings, and are not.
LOOK_ALIKES: Table = {
    "network_access": True,
    "sandbox_permissions": ["disk-full-read-access"],
    "tui.sandbox_mode": "danger-full-access",
    "disable_response_storage": True,
}
BAD_SETTINGS: tuple[tuple[str, object], ...] = (
    ("sandbox_mode", "workspace_write"),
    ("approval_policy", "untrusted"),
    ("approval_policy", {"granular": {"rules": True}}),
    ("approvals_reviewer", "robot"),
    ("default_permissions", ":nothing"),
    ("profile", "work"),
    ("sandbox_workspace_write.network_access", "true"),
    ("sandbox_workspace_write.writable_roots", "/srv/data"),
    ("features.network_proxy.domain", {}),
    ("features.network_proxy.domains", {"https://example.org": "allow", "*": "deny"}),
    ("permissions.bad.extends", "bad"),
    ("permissions.dev.filesystem.src", "write"),
    ("model_reasoning_effort", 3),
)


def add_layers(draft: Draft) -> None:
    if draft.uses("CODEX_HOME", 0.03):
        draft.env["CODEX_HOME"] = "/srv/codex"
    if draft.uses("system-layer", 0.12):
        draft.layers.append("/etc/codex/config.toml")
    if draft.uses("managed-layer", 0.07):
        draft.layers.append("/etc/codex/managed_config.toml")
    if draft.uses("project-layer", 0.22):
        draft.layers += [".codex/config.toml"] * 2
        if draft.chance(0.3):
            draft.layers.append("pkg/.codex/config.toml")
            draft.keys["cwd"] = draft.pick("pkg", "pkg/sub")
    if draft.uses("config-flag", 0.15):
        draft.layers.append("-c")
    if draft.uses("profile-file", 0.08):
        draft.layers += ["~/.codex/work.config.toml"] * 2
        draft.args += [draft.pick("-p", "--profile"), draft.pick("work", "work", "work", "other")]


def add_trust(draft: Draft, probability: float) -> None:
    if draft.uses("trust", probability):
        folder = draft.pick(*[PROJECT] * 9, "/home/dev", f"{PROJECT}/pkg", f"{PROJECT}/", "~/app")
        level = draft.pick(*["trusted"] * 4, "untrusted")
        layer = USER if draft.chance(0.9) else draft.layer()
        draft.set(layer, ("projects", folder, "trust_level"), level)


def add_approvals(draft: Draft) -> None:
    for _ in range(draft.pick(0, 1, 1, 1, 2)):
        policy: object = draft.pick("on-request", "on-request", "never", "never", "on-failure")
        if draft.uses("granular", 0.2):
            switches = ("sandbox_approval", "rules", "mcp_elicitations")
            policy = {"granular": {name: draft.chance(0.6) for name in switches}}
        draft.set(draft.layer(), "approval_policy", policy)
    if draft.uses("automatic-review", 0.12):
        reviewer = draft.pick("auto_review", "auto_review", "guardian_subagent")
        draft.set(draft.layer(), "approvals_reviewer", reviewer)


def add_sandbox_mode(draft: Draft) -> None:
    for _ in range(draft.pick(1, 1, 2)):
        draft.set(draft.layer(), "sandbox_mode", draft.pick(*MODES, *["workspace-write"] * 4))
    for _ in range(2):
        if draft.uses("writable-roots", 0.2):
            folders = draft.some((*FOLDERS, "~", ".git", "sub"), 2)
            roots = [draft.spelt(draft.folder(folder)) for folder in folders]
            if draft.chance(0.1):
                roots.append(draft.pick("../lib", "lib", "."))
                draft.paths += ["~/lib/a", "~/.codex/lib/a", ".codex/lib/a"]
            draft.set(draft.layer(), "sandbox_workspace_write.writable_roots", roots)
    for key in ("exclude_slash_tmp", "exclude_tmpdir_env_var"):
        if draft.chance(0.08):
            draft.set(draft.layer(), f"sandbox_workspace_write.{key}", draft.chance(0.8))
            draft.paths.append("/tmp/a")


def add_permission_profile(draft: Draft) -> None:
    if draft.uses("built-in-profile", 0.2):
        name = draft.pick(":read-only", ":workspace", ":workspace", ":danger-full-access")
        draft.set(draft.layer(), "default_permissions", name)
        return
    draft.uses("named-profile")
    layer = draft.layer()
    draft.set(layer, "default_permissions", "dev")
    if draft.uses("profile-chain", 0.2):
        define_profile(draft, layer, "base")
        define_profile(draft, draft.pick(layer, USER), "dev", parent="base")
    else:
        define_profile(draft, layer, "dev")
    if draft.chance(0.15):
        _add_grants(draft, draft.layer(), ("permissions", "dev", "filesystem"))


def define_profile(draft: Draft, layer: str, name: str, parent: str = "") -> None:
    profile = ("permissions", name)
    filesystem = (*profile, "filesystem")
    if parent or not draft.uses("profile-without-parent", 0.25):
        parent = parent or draft.pick(":workspace", ":workspace", ":workspace", ":read-only")
        draft.set(layer, (*profile, "extends"), parent)
    else:
        draft.set(layer, (*filesystem, draft.pick(":minimal", ":root")), "read")
        draft.set(layer, (*filesystem, ":workspace_roots", "."), draft.pick("write", "read"))
    if draft.uses("workspace-roots", 0.15):
        root = draft.spelt(draft.folder(draft.pick(*FOLDERS)))
        draft.set(layer, (*profile, "workspace_roots", root), draft.chance(0.9))
    _add_grants(draft, layer, filesystem)


def _add_grants(draft: Draft, layer: str, filesystem: tuple[str, ...]) -> None:
    def access() -> str:
        return draft.pick("read", "read", "write", "write", "write", "deny", "deny", "none")

    for folder in draft.some((*FOLDERS, "~/.ssh"), 3) if draft.chance(0.6) else ():
        path = draft.spelt(draft.folder(folder))
        draft.set(layer, (*filesystem, f"{path}/**" if draft.chance(0.08) else path), access())
    roots = draft.pick(*[":workspace_roots"] * 6, ":project_roots")
    if draft.uses("special-paths", 0.5):
        for folder in draft.some(PROJECT_FOLDERS, 2):
            draft.set(layer, (*filesystem, roots, draft.folder(folder)), access())
        if draft.chance(0.25):
            draft.set(layer, (*filesystem, draft.pick(":tmpdir", ":slash_tmp", ":new")), access())
            draft.paths.append("/tmp/a")
    if draft.uses("deny-globs", 0.35):
        for glob in draft.some(GLOBS, 2):
            keys = (roots, glob) if draft.chance(0.8) else (f"{PROJECT}/{glob}",)
            draft.set(layer, (*filesystem, *keys), "deny")
        if draft.chance(0.4):
            draft.set(layer, (*filesystem, "glob_scan_max_depth"), draft.pick(1, 2, 3, 8))
        add_secrets(draft)


def add_secrets(draft: Draft) -> None:
    for path in draft.some(SECRETS, 4):
        draft.paths.append(path)
        if draft.chance(0.6):
            draft.files[path] = "SECRET=1\n"


def add_network(draft: Draft) -> None:
    has_profile = "named-profile" in draft.features
    switch = "permissions.dev.network.enabled" if has_profile else ""
    draft.set(draft.layer(), switch or "sandbox_workspace_write.network_access", draft.chance(0.9))
    draft.hosts.append("other.test")
    if not draft.uses("proxy", 0.8):
        return
    if draft.chance(0.15):
        draft.args += [draft.pick("--enable", "--enable", "--disable"), "network_proxy"]
    else:
        draft.set(draft.layer(), "features.network_proxy.enabled", draft.chance(0.92))
    for _ in range(draft.pick(1, 1, 2)):
        in_profile = has_profile and draft.chance(0.7)
        table = "permissions.dev.network" if in_profile else "features.network_proxy"
        draft.set(draft.layer(), f"{table}.domains", domains(draft))
        if draft.chance(0.2):
            draft.set(draft.layer(), f"{table}.allow_local_binding", draft.chance(0.8))
        if draft.uses("proxy-mode", 0.15):
            draft.set(draft.layer(), f"{table}.mode", draft.pick("limited", "limited", "full"))
    if draft.chance(0.06):
        draft.set(draft.layer(), "features.network_proxy", draft.chance(0.6))


def domains(draft: Draft) -> dict[str, str]:
    patterns = draft.some(list(DOMAINS), 4)
    draft.hosts += [host for pattern in patterns for host in DOMAINS[pattern]]
    return {each: "allow" if each == "*" or draft.chance(0.75) else "deny" for each in patterns}


def add_any_keys(draft: Draft) -> None:
    """From the list of all Codex's keys, so that none is left out for seeming harmless."""
    files = [layer for layer in draft.layers if layer != "-c"]
    for key in draft.some(settings(), 6):
        value = draft.pick(*key.values()) if draft.chance(0.97) else draft.pick(*ODD_VALUES)
        if value == SOME_FILE:
            value = "/srv/notes.md"
            draft.files[value] = "Be brief.\n"
        file = draft.pick(*files) if key.file == USER else key.file
        draft.tables[file] = merge(draft.tables.get(file, {}), key.set_to(value))
    if draft.chance(0.2):
        draft.set(draft.layer(), *draft.pick(*LOOK_ALIKES.items()))


def add_environment(draft: Draft) -> None:
    tmpdir = draft.folder(draft.pick("/srv/u", "/home/dev", f"{PROJECT}/.git"), 0.9)
    choices: Table = {
        "set.TMPDIR": tmpdir,
        "inherit": draft.pick("core", "all"),
        "exclude": [draft.pick("TMP*", "tmpdir", "AWS_*")],
        "include_only": ["PATH", "HOME", draft.pick("T?PDIR", "LANG")],
        "filters": {draft.pick("TMPDIR", "*dir"): "exclude"},
    }
    for key in draft.some(["set.TMPDIR", *choices], 2):
        draft.set(draft.layer(), f"shell_environment_policy.{key}", choices[key])
