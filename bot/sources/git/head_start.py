"""Has git diff a clone's newest commits while the program is still starting, which takes one core most of a second."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory

from bot.errors import CommitcardError
from bot.sources.git.clone import open_local
from bot.sources.git.parallel import DIFF_COMMAND, end_mark
from bot.sources.git.reader import borrow_objects
from bot.sources.location import existing_path

_MOST_COMMITS = 1500


class HeadStart:
    """Git works from one file into another, so it needs no attention until it is stopped."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._end = end_mark()
        self._shas: list[str] = []
        self._process: Popen[bytes] | None = None

    async def begin(self, path: Path) -> None:
        clone = await open_local(path)
        if head := clone.tip.head:
            git = await borrow_objects(self._folder, clone.objects, head)
            self._shas = (await git.text("rev-list", "--no-merges", f"--max-count={_MOST_COMMITS}", head)).split()
            (self._folder / "asked").write_bytes(b"".join(f"{sha}\n".encode() + self._end for sha in self._shas))
            self._process = git.unattended(*DIFF_COMMAND, stdin=self._folder / "asked", stdout=self._folder / "diffs")

    def finish(self) -> dict[str, bytes]:
        """Stops git, and gives its output for each commit that it had read whole."""
        if self._process is None:
            return {}
        self._process.kill()
        self._process.wait()
        self._process = None
        *whole, _ = (self._folder / "diffs").read_bytes().split(self._end)
        return dict(zip(self._shas, whole, strict=False))


@contextmanager
def head_start_on(words: Sequence[str]) -> Iterator[HeadStart]:
    """On the first word that is a path. If that is no clone, it is left to the sync to say so."""
    with TemporaryDirectory(prefix="commitcard-") as folder:
        head_start = HeadStart(Path(folder))
        try:
            with suppress(CommitcardError, OSError):
                if path := next(filter(None, map(existing_path, words)), None):
                    asyncio.run(head_start.begin(path))
            yield head_start
        finally:
            head_start.finish()
