"""Rules that name a shell with one whole script, as in `bash -lc SCRIPT`.

Codex splits a plain script before rules see it (core/src/exec_policy.rs), so such a rule misses
the ordinary command. It still matches if the agent types the shell too: Codex splits only once.
"""

from codex_guide.advice.check.causes import found
from codex_guide.advice.check.edits import with_pattern
from codex_guide.advice.finding import Finding
from codex_guide.model.disclosure import HIDDEN, shown_command
from codex_guide.model.policy.rules import Rule
from codex_guide.model.programs.abilities import SHELLS, program_name
from codex_guide.model.syntax.shell import read_script

SCRIPT_FLAGS = ("-c", "-lc", "-e", "-command", "/c")
_POWERSHELLS = ("pwsh", "powershell")
_POWERSHELL_FLAGS = {"-nologo", "-noprofile", "-command", "-c"}


def holds_a_script(rule: Rule) -> bool:
    if len(rule.pattern) < 3 or program_name(rule.pattern[0][0]) not in SHELLS:
        return False
    return rule.pattern[-2][0].lower() in SCRIPT_FLAGS


def needless_wrapper(rule: Rule) -> Finding | None:
    """Report a rule whose script Codex splits, and offer the script's own first words."""
    commands = _split_script(rule)
    if not commands:
        return None
    prefixes = ", ".join(dict.fromkeys(map(_shown_prefix, commands)))
    if rule.decision == "allow":
        # A plain prefix also allows any further arguments, so the reader must choose it.
        return found("whole-script-rule", rule.location, "plain", prefixes=prefixes)
    finding = found("dead-rule", rule.location, "wrapped", prefixes=prefixes)
    if len(commands) > 1:
        return finding
    return with_pattern(finding, rule, [[word] for word in commands[0]])


def can_be_typed(rule: Rule) -> bool:
    """PowerShell runs a path with a space only after `&`, and Codex does not split that."""
    return any(" " not in shell or "\\" not in shell for shell in rule.pattern[0])


def _split_script(rule: Rule) -> list[list[str]]:
    """Return the commands that Codex finds in the rule's script. With none, it stays whole."""
    if not holds_a_script(rule) or len(rule.pattern[-1]) > 1:
        return []
    shell, *flags, text = (options[0] for options in rule.pattern)
    if program_name(shell) in _POWERSHELLS and set(map(str.lower, flags)) <= _POWERSHELL_FLAGS:
        # Imported late: its patterns are slow to compile.
        from codex_guide.model.syntax.powershell import read_powershell

        script = read_powershell(text)
    elif program_name(shell) in ("bash", "zsh", "sh") and flags in (["-c"], ["-lc"]):
        script = read_script(text)
    else:
        return []
    return [] if script.obstacle or script.is_doubtful else script.commands


def _shown_prefix(words: list[str]) -> str:
    shown = (word if word == HIDDEN else f'"{word}"' for word in shown_command(words).split())
    return f"[{', '.join(shown)}]"
