"""Real `serve` and `worker` processes, and a git that can be stalled in the middle of a sync."""

import asyncio
import json
import os
import shlex
import shutil
import signal

import aiohttp

from tests.conftest import COMMITCARD
from tests.fakes.waiting import eventually


class Process:
    def __init__(self, process, log):
        self._process, self._log = process, log

    @classmethod
    async def start(cls, command, environment, log):
        with log.open("w") as file:
            process = await asyncio.create_subprocess_exec(
                *COMMITCARD, command, env=os.environ | environment, stderr=file
            )
        return cls(process, log)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def events(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1]]

    async def logged(self, *openings):
        async def look():
            assert self._process.returncode is None, self.log
            return next((event["message"] for event in self.events if event["message"].startswith(openings)), None)

        return await eventually(look)

    async def started(self):
        await self.logged("Answering", "Working")
        return self

    async def get(self, path):
        address = (await self.logged("Listening at")).split()[-1]
        async with aiohttp.request("GET", address + path) as response:
            return response.status, await response.text()

    def ask_to_stop(self):
        self._process.send_signal(signal.SIGTERM)

    async def status(self):
        return await asyncio.wait_for(self._process.wait(), 30)

    async def kill(self):
        if self._process.returncode is None:
            self._process.kill()
        await self._process.wait()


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
