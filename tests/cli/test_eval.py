"""`codex-guide eval`, as a process."""

import json
import subprocess
import sys

GOOD = {"id": "a", "action": {"op": "run", "command": "ls"}}
MAIN = "import sys; from codex_guide.cli.main import main; sys.exit(main())"


def evaluate(data, file="-"):
    done = subprocess.run(
        [sys.executable, "-c", MAIN, "eval", file], input=data, capture_output=True
    )
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_a_file_saved_on_windows_is_answered_in_order():
    lines = [json.dumps(GOOD | {"id": name}, ensure_ascii=False) for name in ("甲", "乙")]
    code, answers, _ = evaluate(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    assert code == 0
    assert [(a["id"], a["outcome"], a["sandboxed"]) for a in answers] == [
        ("甲", "allow", True),
        ("乙", "allow", True),
    ]


def test_a_bad_line_is_reported_on_its_own_line_and_the_rest_are_answered():
    bad = [b"{", b"[]", b"\xff", b"[" * 100_000, b'{"id": "b", "action": {"op": "fly"}}']
    bad.append(json.dumps(GOOD | {"cwdd": "x"}).encode())
    code, answers, errors = evaluate(b"\n".join([*bad, json.dumps(GOOD).encode()]))
    assert (code, errors) == (1, b"")
    assert [a["error"].partition(":")[0] for a in answers[:-1]] == [
        f"line {n}" for n in range(1, 7)
    ]
    assert answers[4]["id"] == "b"
    assert answers[-1]["outcome"] == "allow"


def test_a_missing_file_is_named_without_a_traceback(tmp_path):
    code, _, errors = evaluate(b"", str(tmp_path / "none.jsonl"))
    assert code == 2
    assert b"none.jsonl" in errors
    assert b"Traceback" not in errors
