"""A real redis-server on a free loopback port, which keeps nothing on disk."""

import asyncio
import os
import shutil
import signal
import socket

import pytest
from redis.asyncio import Redis


class RedisServer:
    def __init__(self, folder):
        self._folder = folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self._port}/0"

    async def __aenter__(self):
        if not shutil.which("redis-server"):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("redis-server is not installed")
        await self.start()
        return self

    async def __aexit__(self, *exception):
        await self.stop()

    async def start(self):
        options = ("--bind", "127.0.0.1", "--port", str(self._port), "--save", "", "--dir", self._folder)
        self._process = await asyncio.create_subprocess_exec("redis-server", *options, stdout=asyncio.subprocess.PIPE)
        log = b""
        while b"ready to accept connections" not in log.lower():
            line = await self._process.stdout.readline()
            assert line, f"redis-server did not start: {log.decode()}"
            log += line

    async def stop(self):
        if self._process.returncode is None:
            self._process.kill()
        await self._process.communicate()

    def freeze(self):
        """Connections stay open, and nothing is answered."""
        self._process.send_signal(signal.SIGSTOP)

    async def run(self, *command):
        async with Redis.from_url(self.url, decode_responses=True) as client:
            return await client.execute_command(*command)
