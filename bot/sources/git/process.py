"""Run git."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.errors import CommitcardError

# What git needs from the user to reach a remote. Any other GIT_ variable could change a figure,
# point at another repository or trace a token into the log.
_TRANSPORT_VARIABLES = ("GIT_SSH", "GIT_SSL", "GIT_PROXY", "GIT_ASKPASS", "GIT_CONFIG", "GIT_EXEC_PATH")
# Diffing frees and allocates all the time, and is faster when glibc keeps the pages.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(1 << 28), "MALLOC_MMAP_THRESHOLD_": str(1 << 25)}
_NICENESS = 10

BARE = {"GIT_DIR": "."}
"""Add it to the environment in a bare repository, which git 3.0 no longer finds by itself."""


class GitFailed(CommitcardError):
    def __init__(self, stderr: str) -> None:
        self.stderr = stderr
        lines = stderr.strip().splitlines() or ["it gave no reason"]
        fatal = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[-1])
        self.reason = fatal.removeprefix("fatal: ").removeprefix("error: ").rstrip(". ")
        super().__init__(f"Git failed ({self.reason}); check the repository with `git fsck` and sync again.")


def user_environment() -> dict[str, str]:
    """Return an environment that reaches a repository as the user would, with their keys, proxies and helpers."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_TRANSPORT_VARIABLES)}
    return kept | {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file", "LC_ALL": "C"}


def isolated_environment() -> dict[str, str]:
    """Return an environment for counting, in which no configuration can change a figure."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k == "GIT_EXEC_PATH"}
    return kept | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ATTR_NOSYSTEM": "1",
        "XDG_CONFIG_HOME": os.devnull,  # git reads an attributes file from here even without a configuration
        "GIT_FLUSH": "0",
        "LC_ALL": "C",
        **_KEEP_FREED_MEMORY,
    }


class Git:
    def __init__(self, folder: Path, environment: Mapping[str, str], *, low_priority: bool = False) -> None:
        """Run git in a folder.

        A `low_priority` git leaves the processor to the bot whenever that needs it. It must not reach a remote.
        """
        self._low_priority = low_priority
        self._folder = folder
        self._environment = environment

    async def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        async with self.running(*arguments) as process:
            stdout, stderr = await process.communicate(stdin)
        if process.returncode:
            raise GitFailed(stderr.decode(errors="replace"))
        return stdout

    @asynccontextmanager
    async def running(self, *arguments: str) -> AsyncIterator[asyncio.subprocess.Process]:
        """Start git, and stop it when the block is left."""
        process = await self._start(arguments)
        if self._low_priority:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
        try:
            yield process
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.communicate()

    async def _start(self, arguments: Sequence[str]) -> asyncio.subprocess.Process:
        pipe = asyncio.subprocess.PIPE
        try:
            # In a session of its own, ssh cannot prompt on the terminal and git's helpers can be stopped with it.
            # But Linux shares the processor out by session, so one that yields gets only a process group.
            return await asyncio.create_subprocess_exec(
                *("git", "-C", str(self._folder), *arguments),
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=self._environment,
                start_new_session=not self._low_priority,
                process_group=0 if self._low_priority else None,
            )
        except FileNotFoundError:
            raise CommitcardError("Git is not installed; install version 2.32 or later and try again.") from None

    async def text(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(await self.run(*arguments, stdin=stdin)).rstrip("\n")

    async def try_run(self, *arguments: str) -> str | None:
        """Return git's output, or None if it fails: for questions that it answers with its exit status."""
        try:
            return await self.text(*arguments)
        except GitFailed:
            return None
