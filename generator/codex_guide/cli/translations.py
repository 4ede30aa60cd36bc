"""`codex-guide translations`: list pages whose translations did not follow, or accept them."""

import argparse
from pathlib import Path

from codex_guide.claims.entries import ProblemError
from codex_guide.cli import CommandError
from codex_guide.site.freshness import current_digests, notices, record_digests, recorded_digests


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--docs", type=Path, default=Path("docs"), help="default: docs")
    parser.add_argument(
        "--accept",
        nargs="*",
        metavar="PAGE",
        help="record that the languages agree: of pages such as rules.md, or of all pages",
    )


def run(args: argparse.Namespace) -> int:
    try:
        current = current_digests(args.docs)
    except ProblemError as error:
        raise CommandError(str(error)) from None
    if not current:
        raise CommandError(f"{args.docs} holds no translated pages; give --docs")
    recorded = recorded_digests(args.docs)
    if args.accept is not None:
        if unknown := [name for name in args.accept if name not in current]:
            raise CommandError(f"not a page in every language: {', '.join(unknown)}")
        recorded |= {name: current[name] for name in args.accept or current}
        record_digests(args.docs, {name: recorded[name] for name in current if name in recorded})
    found = list(notices(current, recorded))
    for notice in found:
        print(notice)
    return 1 if found and args.accept is None else 0
