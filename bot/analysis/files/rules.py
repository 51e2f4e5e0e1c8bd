"""Rules over paths."""

import re
from functools import cached_property

REMEMBERED_PATHS = 2**15


class PathRule:
    """Matches a lower-case path by any folder on it, its file name, its ending, or a pattern over the whole."""

    def __init__(self, *, folders: str = "", names: str = "", endings: str = "", pattern: str = "") -> None:
        self._folders = frozenset(folders.split())
        self._names = frozenset(names.split())
        self._endings = tuple(endings.split())
        self._pattern = pattern

    def matches(self, path: str) -> bool:
        *folders, name = path.split("/")
        return (
            name in self._names
            or name.endswith(self._endings)
            or not self._folders.isdisjoint(folders)
            or bool(self._pattern and self._compiled.search("/" + path))
        )

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self._pattern, re.VERBOSE)


LOCK_FILES = PathRule(
    names="""package-lock.json npm-shrinkwrap.json pnpm-lock.yaml shrinkwrap.yaml bun.lockb go.sum go.work.sum
        package.resolved cartfile.resolved packages.lock.json project.lock.json conda-lock.yml pylock.toml
        cabal.project.freeze""",
    endings=".lock .lockfile .lock.hcl .lock.json .lock.yml .lock.yaml",
)
