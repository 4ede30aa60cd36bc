"""Notice a page that changed in one language while its translations did not follow.

`docs/translations.json` holds a digest of each page from when its languages last agreed.
"""

import hashlib
import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from codex_guide.claims.entries import read_text
from codex_guide.report.wording import LANGUAGES

RECORD = "translations.json"

# Page name → the digest in each of LANGUAGES.
Digests = dict[str, list[str]]


def current_digests(docs: Path) -> Digests:
    first = docs / LANGUAGES[0]
    names = sorted(path.relative_to(first).as_posix() for path in first.rglob("[!.]*.md"))
    return {
        name: [_digest(docs, f"{language}/{name}") for language in LANGUAGES]
        for name in names
        if all((docs / language / name).is_file() for language in LANGUAGES)
    }


def recorded_digests(docs: Path) -> Digests:
    """Return the digests that were last accepted.

    A record that is absent or damaged knows no page, and each is then reported as new.
    """
    try:
        record = json.loads((docs / RECORD).read_bytes())
        return {name: str(digests).split() for name, digests in record.items()}
    except (OSError, ValueError, AttributeError):
        return {}


def record_digests(docs: Path, digests: Digests) -> None:
    record = {name: " ".join(each) for name, each in sorted(digests.items())}
    draft = docs / f".{RECORD}.draft"
    draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    draft.replace(docs / RECORD)


def notices(current: Digests, recorded: Digests) -> Iterator[str]:
    unrecorded = []
    for name, digests in current.items():
        before = recorded.get(name, [])
        changed = [lang for lang, now in zip(LANGUAGES, digests, strict=True) if now not in before]
        behind = [language for language in LANGUAGES if language not in changed]
        if not behind:
            unrecorded.append(name)
        elif changed:
            yield (
                f"Stale translation: {_files(changed, name)} changed, but {_files(behind, name)} "
                f"did not follow. When they agree again, run {_accept([name])}."
            )
    if unrecorded:
        yield f"New or changed in every language. To record that, run {_accept(unrecorded)}."


def _accept(names: list[str]) -> str:
    """Return the command that accepts these pages.

    Without names, the command would also accept pages that are still stale.
    """
    return f"`codex-guide translations --accept {shlex.join(names)}`"


def _files(languages: list[str], name: str) -> str:
    return " and ".join(f"docs/{language}/{name}" for language in languages)


def _digest(docs: Path, path: str) -> str:
    words = read_text(docs / path, f"docs/{path}").split()
    return hashlib.sha256(" ".join([path, *words]).encode()).hexdigest()[:10]
