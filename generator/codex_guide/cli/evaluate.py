"""`codex-guide eval`: answer scenarios, one JSON object a line."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from codex_guide.cli.options.release import add_release_argument
from codex_guide.model.evaluate import evaluate
from codex_guide.model.fields import FieldError
from codex_guide.model.release.history import for_release
from codex_guide.model.scenario import Scenario, parse_scenario

MAX_LINE_BYTES = 16_000_000
Answer = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="scenarios; `-` is standard input")
    parser.add_argument("--real", action="store_true", help="ask the real Codex, in the lab")
    add_release_argument(parser)


def run(args: argparse.Namespace) -> int:
    status = 0
    with sys.stdin.buffer if args.file == "-" else Path(args.file).open("rb") as file:
        lines = (_read_line(n, line) for n, line in enumerate(file, 1) if line.strip())
        source = _from_codex if args.real else _from_model
        for answer in source(lines, args.release):
            if "error" in answer:
                status = 1
            print(json.dumps(answer), flush=args.real or args.file == "-")
    return status


def _read_line(number: int, line: bytes) -> Scenario | Answer:
    """The scenario, or the answer that says what is wrong with the line."""
    data = None
    try:
        if len(line) > MAX_LINE_BYTES:
            raise FieldError(f"longer than {MAX_LINE_BYTES} bytes")
        data = json.loads(line.decode("utf-8-sig"))
        return parse_scenario(data)
    except FieldError as error:
        cause = str(error)
    except UnicodeDecodeError:
        cause = "not UTF-8 text"
    except json.JSONDecodeError as error:
        cause = f"not JSON: {error.msg} at column {error.colno}"
    except (RecursionError, ValueError):
        cause = "nested too deeply, or a number is too long"
    name = data.get("id") if isinstance(data, dict) else None
    return {"id": name if isinstance(name, str) else "", "error": f"line {number}: {cause}"}


def _from_model(lines: Iterable[Scenario | Answer], release: str) -> Iterator[Answer]:
    for line in lines:
        if isinstance(line, Scenario):
            yield {"id": line.id, **for_release(evaluate(line), release).data()}
        else:
            yield line


def _from_codex(lines: Iterable[Scenario | Answer], release: str) -> Iterator[Answer]:
    # Only this route needs the `lab` extra.
    from codex_guide.cli.evaluate_in_lab import answer_lines

    lines = list(lines)
    answers = answer_lines([line for line in lines if isinstance(line, Scenario)], release)
    for line in lines:
        yield next(answers) if isinstance(line, Scenario) else line
    # Run it to its end, so that it clears the lab away.
    yield from answers
