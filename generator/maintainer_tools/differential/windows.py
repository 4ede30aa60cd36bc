"""Generate Windows scenarios, with PowerShell as agents write it.

They ask only what Codex decides before a program starts, since nothing else shows under Wine.
"""

from codex_guide.model.scenario import Scenario, parse_scenario
from maintainer_tools.differential import settings
from maintainer_tools.differential.draft import USER, Draft, Table

_REQUIREMENTS = r"C:\ProgramData\OpenAI\Codex\requirements.toml"
_COMMANDS = (
    *(
        "git push",
        "git status",
        "git log",
        "git commit -m",
        "git checkout",
        "npm test",
        "npm start",
    ),
    *("dotnet build", "python -m pytest", "Get-ChildItem", "Get-Content", "Select-String"),
    *("Remove-Item", "rm", "del", "ri", "rd", "Move-Item", "New-Item", "Invoke-WebRequest"),
    *("Start-Process", "start", "explorer.exe", "msedge", "Invoke-Item", "cmd /c del", "cmd /c rd"),
    *("cmd /c start", "powershell -Command", "pwsh -NoProfile -c", "bash -lc", r".\gradlew.bat"),
)
_ARGUMENTS = (
    *("build", r"src\app.py", "*.log", ".", "中文.txt", "a=b", "5", "-Force", "-force", "-Recurse"),
    *("-rf", "-q", "--oneline", "--depth=1", "/f", "/s /q", "'a b'", '"fix: it"', "'it''s'"),
    *("https://example.org/a?b=1", "'http://localhost:3000'", '"rm -rf a"', "'del /f a'"),
)
_RARER_ARGUMENTS = (
    *("$x", '"$env:TEMP\\a"', "(Get-Date)", "a,b", "@args", "-Force:$true", "-n5", "--", "1.5"),
    *("> out.txt", "2>&1", "2>$null", "`n", "“a”", "''", "src\\", "%TEMP%", "a@1", "-", "# note"),
    *("'C:\\a b\\'", "http://a:port", "@'\nrm a -Force\n'@", "`\n  -Force", "HEAD~1", "HEAD^"),
)
_JOINERS = ("; ", "; ", " | ", " | ", " && ", " || ", "\n", "\r\n")
_WRAPPERS = (
    *("& {}", "$env:CI='1'; {}", "$a = {}", "({})", "if (Test-Path a) {{ {} }}", "cd web; {}"),
    *("ls | ForEach-Object {{ {} }}", "try {{ {} }} catch {{}}", "foreach ($f in ls) {{ {} }}"),
    *('cmd /c "{}"', "{} | Out-Null", "# first\n{}", "{}; exit 0", "{};"),
)
_FOLDERS = (r"C:\Users\dev\lib", "C:/Users/dev/lib", r"c:\users\dev\LIB", "~/lib", r"D:\data")
_PATHS = (
    *(r"src\a.py", "src/a.py", r".git\config", r".GIT\hooks\x", r".codex\a", r"文件\說明.md"),
    *(r"..\lib\a", r"c:\users\DEV\APP\a", r"~\a", r"~\app-old\a", r"D:\data\a", r"~\lib\a"),
    r"~\AppData\Local\Temp\a",
)
_TRUST_KEYS = (
    *(r"C:\Users\dev\app", r"c:\users\dev\app", "C:/Users/dev/app", r"C:\Users\dev"),
    *(r"\\?\C:\Users\dev\app", "C:\\Users\\dev\\app\\"),
)


def generate(seed: int, index: int) -> Scenario:
    draft = Draft(f"windows/{seed}/{index}")
    draft.files = {"~/lib/a.txt": "text", r"D:\data\a.txt": "text"}
    _add_trust(draft)
    _add_backend(draft)
    settings.add_approvals(draft)
    _add_permissions(draft)
    _add_limits(draft)
    action = _action(draft)
    if draft.uses("exec", 0.08):
        draft.keys["client"] = "exec"
    files = draft.files | {path: draft.toml(table) for path, table in draft.tables.items()}
    name = f"{seed}/{index}:{','.join(sorted(draft.features))}"
    parts = {"id": name, "platform": "windows", "files": files, "args": draft.args}
    return parse_scenario({"action": action, **parts, **draft.keys})


def _add_trust(draft: Draft) -> None:
    if draft.uses("trust", 0.5):
        level = draft.pick("trusted", "trusted", "trusted", "untrusted")
        draft.set(USER, ("projects", draft.pick(*_TRUST_KEYS), "trust_level"), level)
        draft.layers.append(".codex/config.toml")
    if draft.uses("other-layers", 0.2):
        draft.layers += ["-c", "~/.codex/managed_config.toml"]


def _add_backend(draft: Draft) -> None:
    if draft.uses("windows-sandbox", 0.7):
        draft.set(draft.layer(), "windows.sandbox", draft.pick("unelevated", "elevated"))
    if draft.uses("sandbox-feature", 0.12):
        name = draft.pick("experimental_windows_sandbox", "elevated_windows_sandbox")
        draft.set(draft.layer(), ("features", name), draft.chance(0.8))


def _add_permissions(draft: Draft) -> None:
    if draft.uses("profile", 0.2):
        draft.set(USER, "default_permissions", "p")
        draft.set(
            USER, "permissions.p.extends", draft.pick(":workspace", ":workspace", ":read-only")
        )
        for path in draft.some((*_FOLDERS, r"~\app\src", r"~\app\src\out", r"~\app\.git"), 2):
            access = draft.pick("write", "write", "read", "deny")
            draft.set(USER, ("permissions", "p", "filesystem", path), access)
    elif draft.uses("sandbox-mode", 0.85):
        modes = ("read-only", "workspace-write", "workspace-write", "danger-full-access")
        draft.set(draft.layer(), "sandbox_mode", draft.pick(*modes))
    if draft.uses("writable-roots", 0.2):
        draft.set(USER, "sandbox_workspace_write.writable_roots", draft.some(_FOLDERS, 2))
    if draft.uses("proxy", 0.06):
        draft.set(USER, "sandbox_workspace_write.network_access", True)
        draft.set(USER, "features.network_proxy", True)


def _add_limits(draft: Draft) -> None:
    if draft.uses("requirements", 0.12):
        key, allowed = draft.pick(
            ("allowed_sandbox_modes", ["read-only", "workspace-write"]),
            ("allowed_approval_policies", ["on-request"]),
            ("windows.allowed_sandbox_implementations", [draft.pick("elevated", "unelevated")]),
        )
        draft.set(_REQUIREMENTS, key, allowed)


def _action(draft: Draft) -> Table:
    if draft.uses("patch", 0.2):
        op = draft.pick("write", "write", "delete")
        return {"op": op, "via": "patch", "path": draft.pick(*_PATHS)}
    commands = draft.some(_COMMANDS, draft.pick(1, 1, 3))
    if draft.uses("rules", 0.6):
        _add_rules(draft, commands)
    script = _command(draft, commands[0])
    for command in commands[1:]:
        script += draft.pick(*_JOINERS) + _command(draft, command)
    if draft.uses("wrapped", 0.3):
        script = draft.pick(*_WRAPPERS).format(script)
    return {"op": "run", "command": script, "escalate": draft.uses("escalate", 0.1)}


def _command(draft: Draft, command: str) -> str:
    name, _, rest = command.partition(" ")
    if draft.uses("respelt-program", 0.15):
        name = draft.pick(name.upper(), name.lower(), f"{name}.exe", rf"C:\tools\{name}.cmd")
    words = [name, rest, *draft.some(_ARGUMENTS, 3)]
    if draft.uses("rarer-syntax", 0.25):
        words.insert(draft.random.randint(2, len(words)), draft.pick(*_RARER_ARGUMENTS))
    return " ".join(filter(None, words))


def _add_rules(draft: Draft, commands: list[str]) -> None:
    lines = []
    for command in draft.some([*commands, *commands, "powershell", "git"], 3):
        pattern = draft.pick(command, command, command.lower()).split()[: draft.pick(1, 2)]
        decision = draft.pick("allow", "prompt", "forbidden")
        lines.append(f"prefix_rule(pattern = {pattern!r}, decision = {decision!r})\n")
    draft.files["~/.codex/rules/default.rules"] = "".join(lines)
