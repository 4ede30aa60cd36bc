"""Build beside the site and move the result in at the end, so that no failure can harm the site."""

import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


class Staging:
    def __init__(self, site: Path) -> None:
        self.site = site
        self.folder = site.with_name(f".{site.name}.building")
        # A build that was killed leaves its folder behind.
        self.discard()

    def write(self, files: Mapping[str, str | bytes | Path]) -> None:
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, path)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def publish(self) -> None:
        # Ctrl-C reaches only the main thread, which then waits here for the move to finish.
        with ThreadPoolExecutor() as pool:
            pool.submit(self._move_in).result()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _move_in(self) -> None:
        """The site's own folder stays, as it may be a mount or hold hidden files such as `.git`."""
        new = list(self.folder.iterdir())
        self.site.mkdir(parents=True, exist_ok=True)
        replaced = self.folder / ".replaced"
        replaced.mkdir()
        for entry in list(self.site.iterdir()):
            if not entry.name.startswith(".") or self.folder / entry.name in new:
                shutil.move(entry, replaced)
        for entry in new:
            shutil.move(entry, self.site)
        self.discard()
