"""A bare copy of a remote's followed branch and its tags. It is only a cache: a damaged one is fetched again."""

import asyncio
import base64
import math
import re
import shutil
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from bot.sources.git.clone import BadSource, Clone, NoSuchBranch, ShallowRepository, Tip, refs_under
from bot.sources.git.process import Git, GitFailed, user_environment

T = TypeVar("T")

_SIZE_POLL_SECONDS = 1

_REF = "refs/heads/default"
_TAGS = "+refs/tags/*:refs/tags/*"
_REFUSED = ("Authentication failed", "could not read Username", "Permission denied", "error: 401", "error: 403")
_ABSENT = ("not found", "does not appear to be a git repository", "not exported")
_UNREACHABLE = ("unable to access", "unable to connect", "Could not resolve", "Could not read from remote")
_LISTING_SECONDS = 120
_FETCH_SECONDS = 2 * 60 * 60


class TooLarge(BadSource):
    def __init__(self, limit_mb: float) -> None:
        super().__init__(f"That repository is over {limit_mb:,g} MB; raise COMMITCARD_REPOSITORY_LIMIT_MB to read it.")


async def _within_size_limit(download: Awaitable[T], folder: Path, limit_mb: float) -> T:
    """Await a download, or raise `TooLarge`.

    Git does not say how much it will send, so the download is watched, and stopped once it is too much.
    """
    task = asyncio.ensure_future(download)
    try:
        while True:
            done, _ = await asyncio.wait([task], timeout=_SIZE_POLL_SECONDS)
            if (await asyncio.to_thread(disk_usage, folder))[1] > limit_mb * 2**20:
                raise TooLarge(limit_mb)
            if done:
                return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


def disk_usage(folder: Path) -> tuple[float, int]:
    """Return when a folder was last written, and its size."""
    written, size = 0.0, 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            status = path.stat()
            written, size = max(written, status.st_mtime), size + status.st_size
    return written, size


class Mirror:
    """One repository's mirror. The caller holds its lock, so nothing else is at work in the folder."""

    def __init__(self, folder: Path, url: str, token: str | None = None, limit_mb: float = math.inf) -> None:
        self._limit_mb = limit_mb
        self._folder = folder
        self._url = url
        self._token = token
        self._git = Git(folder, _environment(folder, url, token))

    async def remote_tip(self, followed: str | None = None) -> Tip:
        if await self._git.try_run("--git-dir=.", "rev-parse") is None:
            await self.discard()  # a damaged configuration would stop even the listing
        await asyncio.to_thread(self._folder.mkdir, parents=True, exist_ok=True)
        try:
            listing = await self._list_refs()
        except GitFailed as failure:
            raise self._explain(failure) from None
        refs = {name: sha for sha, name in re.findall(r"^([0-9a-f]+)\t(.+)$", listing, re.MULTILINE)}
        branches, tags = refs_under("refs/heads/", refs), refs_under("refs/tags/", refs)
        if followed and followed not in branches:
            raise NoSuchBranch(followed)
        if followed:
            return Tip.among(followed, branches[followed], tags, branches)
        if "HEAD" not in refs and branches:
            raise BadSource(f"{self._url} has branches but no default one; set its default branch and sync again.")
        default = re.search(r"^ref: refs/heads/(.+)\tHEAD$", listing, re.MULTILINE)
        return Tip.among(default[1] if default else "HEAD", refs["HEAD"], tags, branches) if "HEAD" in refs else Tip()

    async def fetch(self, tip: Tip) -> Clone:
        if tip.head is None:
            return Clone(self._folder / "objects", tip)
        try:
            head = await self._fetch(tip)
        except GitFailed as failure:
            if any(sign in failure.stderr for sign in (*_REFUSED, *_UNREACHABLE)):
                raise self._explain(failure) from None
            await self.discard()
            try:
                head = await self._fetch(tip)
            except GitFailed as again:
                raise self._explain(again) from None
        if await self._git.text("--git-dir=.", "rev-parse", "--is-shallow-repository") == "true":
            await self.discard()
            raise ShallowRepository(self._url)
        return Clone(self._folder / "objects", replace(tip, head=head))

    async def holds(self, sha: str) -> bool:
        return await self._git.try_run("--git-dir=.", "cat-file", "-e", sha) is not None

    async def discard(self) -> None:
        await asyncio.to_thread(shutil.rmtree, self._folder, ignore_errors=True)

    async def _list_refs(self) -> str:
        command = ("ls-remote", "--symref", "--", self._url, "HEAD", "refs/heads/*", "refs/tags/*")
        try:
            return await self._remote(_LISTING_SECONDS, *command)
        except GitFailed as failure:
            if not (self._token and "error: 403" in failure.stderr):
                raise
        # An organisation can refuse tokens even for what is public.
        self._token, self._git = None, Git(self._folder, _environment(self._folder, self._url, None))
        return await self._remote(_LISTING_SECONDS, *command)

    async def _fetch(self, tip: Tip) -> str:
        assert tip.head
        await asyncio.to_thread(self._clear_leftovers)
        await self._git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hash_name(tip.head)}")
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--update-shallow")
        refspecs = [f"+{'HEAD' if tip.branch == 'HEAD' else f'refs/heads/{tip.branch}'}:{_REF}", _TAGS]
        refspecs += [f"+refs/heads/{name}:refs/branches/{name}" for name in tip.other_branches]
        download = self._remote(_FETCH_SECONDS, "--git-dir=.", "fetch", "--prune", *options, "--", self._url, *refspecs)
        try:
            await _within_size_limit(download, self._folder, self._limit_mb)
        except TooLarge:
            await self.discard()
            raise
        return await self._git.text("--git-dir=.", "rev-parse", "--verify", _REF)

    def _clear_leftovers(self) -> None:
        """Delete the locks and half-received packs that a killed git leaves."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*"):
            for leftover in self._folder.glob(pattern):
                leftover.unlink(missing_ok=True)

    async def _remote(self, seconds: int, *arguments: str) -> str:
        try:
            async with asyncio.timeout(seconds):
                return await self._git.text(*arguments)
        except TimeoutError:
            raise BadSource(f"{self._url} did not answer in time; check the network and sync again.") from None

    def _explain(self, failure: GitFailed) -> BadSource:
        if any(sign in failure.stderr for sign in _REFUSED):
            return BadSource(f"{self._url} does not exist or refused access; check its name, and the token or key.")
        if any(sign in failure.stderr for sign in _ABSENT):
            return BadSource(f"{self._url} was not found; check its name, and the token if it is private.")
        return BadSource(f"{self._url} could not be fetched ({failure.reason}); check the address and the network.")


def hash_name(sha: str) -> str:
    return "sha256" if len(sha) == 64 else "sha1"


def _environment(folder: Path, url: str, token: str | None) -> dict[str, str]:
    """Build git's environment. Options go there so that a token reaches neither argv nor a configuration file."""
    options = {"gc.autoDetach": "false", "http.lowSpeedLimit": "100", "http.lowSpeedTime": "300"}
    if token:
        basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        options[f"http.{url}.extraHeader"] = f"Authorization: Basic {basic}"
    environment = user_environment() | {"GIT_CEILING_DIRECTORIES": str(folder.parent)}
    given = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate(options.items(), given):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment | {"GIT_CONFIG_COUNT": str(given + len(options))}
