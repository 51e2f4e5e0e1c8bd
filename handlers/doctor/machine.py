"""Checks of this machine and of the stores."""

import re
from pathlib import Path

from bot.services.assembly import Services
from bot.sources.git.process import Git, user_environment
from handlers.doctor.findings import Finding, Mark

_OLDEST_GIT = (2, 32)


async def check_git() -> Finding:
    version = (await Git(Path(), user_environment()).text("--version")).removeprefix("git version ")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
        return Finding(Mark.FAILURE, f"Version {version} is too old; install 2.32 or later.")
    return Finding(Mark.OK, f"Version {version}.")


async def check_redis(services: Services) -> Finding:
    if services.settings.redis_url is None:
        return Finding(Mark.OFF, "Each process keeps its own queue and cache; set REDIS_URL to share them.")
    if not (await services.health.dependencies())["redis"]:
        return Finding(Mark.FAILURE, "It does not answer; start it, or mend the host, port and password in REDIS_URL.")
    return Finding(Mark.OK, "It answers.")
