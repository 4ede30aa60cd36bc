"""Shell scripts, and Starlark rules about them."""

import json
import shlex

from maintainer_tools.differential.draft import Draft

COMMANDS = (
    *("git status", "git push origin main", "git -C . push", "git reset --hard", "git clean -fd"),
    *("ls -la", "touch a", "cat README.md", "echo hi", "mkdir -p out", "mv a b", "make test"),
    *("rm a", "rm -r build", "rm -rf build", "rm build --force", "rm -- -f", "rm -fv a"),
    *("find build -delete", "python3 -V", "curl --version", "sed -n 1p a"),
)
# `{0}` and `{1}` are commands, and `{q}` is the first as one quoted word.
SHAPES = (
    *("{0} && {1}", "{1} || {0}", "{0}; {1}", "{1} | {0}", "{0}\n{1}", "{0};", "  {0}  "),
    *("{0} > /dev/null", "{0} 2>&1", "{0} < /dev/null", "{0} &", "{0} # note", "! {0}"),
    *("{0} *.log", "{0} $HOME", '{0} "$PWD"', "{0} ~/x", "{0} {{a,b}}", "{0} a\\ b", "{0} ''"),
    *('{0} "two words"', "{0} --opt='x y'", "{0} 文件", "{0} \\\n  x", "{0} a=b", "{0} 12"),
    *("A=1 {0}", "env A=1 {0}", "env -i {0}", "sudo {0}", "sudo -u dev {0}", "command {0}"),
    *("time {0}", "timeout 5 {0}", "nohup {0}", "exec {0}", "echo a | xargs {0}", "cd . && {0}"),
    *("({0})", "{{ {0}; }}", "echo $({0})", "echo `{0}`", 'echo "$({0})"', "echo {q}", "eval {q}"),
    *("bash -c {q}", "bash -lc {q}", "sh -c {q}", "trap {q} EXIT", "/usr/bin/{0}", "./{0}"),
    *("if true; then {0}; fi", "for f in a b; do {0}; done", "while false; do {0}; done"),
    *("f() {{ {0}; }}; f", "case x in x) {0};; esac", "[ -e a ] && {0}", "set -e; {0}"),
    *("{0} <<EOF\ntext\nEOF", "cat <<'EOF'\n{0}\nEOF", "{0} <<< x", "cat <({0})", "{0} &&"),
)
# `{p}` is a pattern, `{d}` a decision and `{w}` the pattern's first word.
STARLARK = (
    "WORDS = {p}\nprefix_rule(pattern = WORDS, decision = {d})",
    "for pattern in [{p}, ['unused']]:\n    prefix_rule(pattern = pattern, decision = {d})",
    "def add(words, how = {d}):\n    prefix_rule(pattern = words, decision = how)\nadd({p})",
    "name = {w}\nprefix_rule([f'{{name}}'] + {p}[1:], {d}, justification = f'about {{name}}')",
    "[prefix_rule(pattern = p, decision = {d}) for p in [{p}] if len(p) < 3]",
    "for how, p in {{{d}: {p}}}.items():\n    if p:\n        prefix_rule(p, how)",
    "prefix_rule(pattern = ' '.join({p}).split(' '), decision = '%s' % {d})",
    "prefix_rule(\n    pattern = {p},  # 註解\n    decision = {d} if True else 'allow',\n)",
    "prefix_rule(pattern = {p}, decision = {d}, match = [{p}], not_match = ['other x'])",
)
BAD_RULES = (
    'prefix_rule(pattern = ["ls"], decision = "deny")',
    'prefix_rule(pattern = ["ls"], match = ["cat"])',
    "prefix_rule(pattern = [])",
    'prefix_rule(pattern = "ls")',
    'prefix_rule(pattern = ["ls"]',
    "prefix_rule(pattern = [“ls”])",
    'network_rule(host = "*.example.org", protocol = "http", decision = "allow")',
)


def some_script(draft: Draft) -> str:
    def command() -> str:
        return draft.target(draft.commands, COMMANDS)

    script = command()
    for probability in (0.6, 0.12):
        if draft.uses("shell-syntax", probability):
            script = draft.pick(*SHAPES).format(script, command(), q=shlex.quote(script))
    return script


def some_prefix(draft: Draft) -> list[str]:
    """The first words of a command, which becomes a target. Rules often overlap."""
    command = draft.target(draft.commands, COMMANDS, 0.4)
    draft.commands.append(command)
    return command.split()[: draft.pick(1, 1, 2, 2, 3)]


def add_rules(draft: Draft) -> None:
    places = ["~/.codex/rules/default.rules"] * 6 + ["~/.codex/rules/more.rules"]
    places += ["/etc/codex/rules/a.rules", ".codex/rules/p.rules"]
    for _ in range(draft.pick(1, 2, 2, 3, 4)):
        path = draft.pick(*places)
        draft.files[path] = f"{draft.files.get(path, '')}{_rule(draft)}\n"


def _rule(draft: Draft) -> str:
    decision = json.dumps(draft.pick("allow", "allow", "prompt", "forbidden"))
    if draft.uses("invalid-rules", 0.02):
        return draft.pick(*BAD_RULES)
    if draft.hosts and draft.uses("network-rule", 0.3):
        host, protocol = draft.pick(*draft.hosts), draft.pick("http", "https")
        return f'network_rule(host = "{host}", protocol = "{protocol}", decision = {decision})'
    if draft.chance(0.2):
        # These start the commands that the other actions send.
        words = draft.pick(["cat"], ["rm"], ["mv"], ["curl"], ["python3"], ["/bin/bash", "-c"])
    else:
        words = some_prefix(draft)
    pattern = json.dumps(words)
    if draft.uses("starlark", 0.25):
        return draft.pick(*STARLARK).format(p=pattern, d=decision, w=json.dumps(words[0]))
    if draft.uses("saved-rule", 0.2):
        return f"prefix_rule(pattern={pattern}, decision={decision})"
    if draft.uses("any-case-rule", 0.08):
        return f"prefix_rule({pattern.upper()}, {decision}, canonical_matching = True)"
    if draft.chance(0.2):
        pattern = json.dumps([*words[:-1], [words[-1], draft.pick("other", "*")]])
    rule = f"prefix_rule(pattern = {pattern}, decision = {decision})"
    if "/" not in words[0] and draft.uses("host-executable", 0.1):
        draft.commands.append(f"/usr/bin/{' '.join(words)}")
        paths = json.dumps([f"{draft.pick('/usr/bin', '/opt/bin')}/{words[0]}"])
        rule += f'\nhost_executable(name = "{words[0]}", paths = {paths})'
    return rule
