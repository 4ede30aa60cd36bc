"""What a change means that no verdict on one action shows. Catalogs word each as `cost.<name>`."""

from collections.abc import Iterator

from codex_guide.advice.needs.baseline import Baseline
from codex_guide.advice.needs.changes import Changes
from codex_guide.advice.needs.plan import Plan
from codex_guide.model.message import Message, message
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.sandbox import FULL_ACCESS
from codex_guide.model.syntax.domains import matches_everything


def costs_of(changes: Changes, plan: Plan, baseline: Baseline, after: Policy) -> Iterator[Message]:
    before = baseline.policy
    is_new_profile = ("default_permissions",) in plan.edit.settings
    is_new_default = is_new_profile and not baseline.chooses_everywhere
    stays_read_only = after.sandbox.mode == "read-only" and not changes.has("mode")
    is_choosing = is_new_profile or ("sandbox_mode",) in plan.edit.settings
    is_hiding = bool(after.sandbox.filesystem.denials and not before.sandbox.filesystem.denials)
    is_opening = "write" in changes.of("path").values() or "allow" in changes.of("host").values()
    is_searching = after.sandbox.filesystem.scan_depth is None and any(
        "**" in path for path in (*changes.of("path"), *changes.of("relative"))
    )
    named = changes.of("path") | changes.of("relative")
    opened = [path for path, access in named.items() if access == "write"]
    in_project = baseline.layer.kind == "project"
    applying = {
        "converted": bool(plan.edit.retired),
        "replaceable": is_new_profile and is_hiding,
        "default": is_new_default,
        "read-only": is_new_default and stays_read_only,
        "overrides": in_project and is_choosing and not baseline.is_chosen_by_its_file,
        "every-project": is_opening and not in_project,
        "git": any(f"/{path}".endswith("/.git") for path in opened),
        "from-the-top": changes.has("relative") and in_project,
        "hiding": is_hiding,
        "search": is_searching and after.machine.platform != "macos",
        "undoable": is_new_profile and baseline.mode == FULL_ACCESS and not changes.has("mode"),
        "open-network": _reaches_every_host(after) and not _reaches_every_host(before),
        "proxy": bool(before.sandbox.network.value and after.proxy and not before.proxy),
        "approval": changes.has("approval"),
        "untrusted": changes.has("approval") and baseline.get("approval_policy") is None,
        "reviewer": changes.has("reviewer"),
        "allow-rule": "allow" in changes.of("rule").values(),
        "upload": "allow" in changes.of("host").values(),
        "spellings": bool({"prompt", "forbidden"} & set(changes.of("rule").values())),
        "local": changes.has("local"),
        "windows": changes.has("windows"),
    }
    return (message(f"cost.{name}") for name, applies in applying.items() if applies)


def _reaches_every_host(policy: Policy) -> bool:
    if policy.proxy is None:
        return bool(policy.sandbox.network.value)
    return any(r.decision == "allow" and matches_everything(r.pattern) for r in policy.proxy.rules)
