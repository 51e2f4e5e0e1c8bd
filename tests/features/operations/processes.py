"""Real `serve` and `worker` processes, and a git that can be stalled in the middle of a sync."""

import asyncio
import json
import os
import resource
import shlex
import shutil

import aiohttp

from tests.fakes.waiting import eventually
from tests.forking import start_commitcard

_UNLIMITED = resource.RLIM_INFINITY


class Process:
    def __init__(self, command, environment, log):
        self._process, self._log = start_commitcard([command], stderr=log, environment=environment), log

    @property
    def log(self):
        return self._log.read_text()

    @property
    def events(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1]]

    async def logged(self, *openings):
        async def look():
            assert self._process.exitcode is None, self.log
            return next((event["message"] for event in self.events if event["message"].startswith(openings)), None)

        return await eventually(look)

    async def started(self):
        await self.logged("Answering", "Working")
        return self

    async def get(self, path):
        address = (await self.logged("Listening at")).split()[-1]
        async with aiohttp.request("GET", address + path) as response:
            return response.status, await response.text()

    def fill_disk(self, full=True):
        """Makes every write to a file fail, or succeed again."""
        resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (0 if full else _UNLIMITED, _UNLIMITED))

    def ask_to_stop(self):
        self._process.terminate()

    async def status(self):
        await asyncio.to_thread(self._process.join, 30)
        return self._process.exitcode

    async def kill(self):
        if self._process.exitcode is None:
            self._process.kill()
        await self.status()


class StallingGit:
    """Given to a process in its `environment`, it reads one batch of commits and waits to be released."""

    def __init__(self, folder):
        folder.mkdir()
        self._hold = folder / "hold"
        self._hold.touch()
        real, hold = shlex.quote(shutil.which("git")), shlex.quote(str(self._hold))
        (folder / "git").write_text(
            f'#!/bin/sh\n[ "$3" = diff-tree ] || exec {real} "$@"\n'
            f'{{ sed -u /^end-/q; while [ -e {hold} ]; do sleep 0.05; done; cat; }} | {real} "$@"\n'
        )
        (folder / "git").chmod(0o755)
        self.environment = {"PATH": f"{folder}:{os.environ['PATH']}"}

    def release(self):
        self._hold.unlink(missing_ok=True)
