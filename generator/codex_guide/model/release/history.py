"""How far the model's answers hold for another release than the pinned one."""

from codex_guide.model import CODEX_RELEASE, RELEASES, release_order
from codex_guide.model.verdict import Reason, Verdict, because


def release_doubts(release: str) -> list[Reason]:
    """Return why the answers may be wrong for a release. None where they were confirmed."""
    oldest, asked = RELEASES["confirmed_from"], release_order(release)
    is_prerelease = "-" in release
    if not is_prerelease and release_order(oldest) <= asked <= release_order(CODEX_RELEASE):
        return []
    doubt = because("release.unconfirmed", release=release, oldest=oldest, newest=CODEX_RELEASE)
    later = [since for since in RELEASES["changes"] if asked < release_order(since)]
    return [doubt, *map(change_in, later)]


def change_in(release: str) -> Reason:
    return because(f"release.since-{release}", release=release)


def for_release(verdict: Verdict, release: str) -> Verdict:
    """Return the verdict as it stands for a release.

    The steps stay, since they say what the pinned release does.
    """
    if release != CODEX_RELEASE and (doubts := release_doubts(release)):
        return Verdict("unknown", (*verdict.reasons, *doubts))
    return verdict
