"""`codex-guide eval`: answer scenarios, one JSON object a line."""

import argparse
import json
import sys
from pathlib import Path

from codex_guide.cli.real import answer_lines
from codex_guide.model.scenario import parse_scenario


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="scenarios; `-` is standard input")
    parser.add_argument("--real", action="store_true", required=True, help="ask the real Codex")


def run(args: argparse.Namespace) -> int:
    data = sys.stdin.buffer.read() if args.file == "-" else Path(args.file).read_bytes()
    scenarios = [parse_scenario(json.loads(line)) for line in data.splitlines() if line.strip()]
    failed = False
    for answer in answer_lines(scenarios):
        failed |= "error" in answer
        print(json.dumps(answer, ensure_ascii=False), flush=True)
    return int(failed)
