"""A cold `commitcard sync`, start-up included, beside `git log`; and a refresh beside that cold sync."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.speed.running import COMMITCARD, environment
from bot.access import MEMBERS, OPERATOR
from bot.services.container import open_services
from bot.services.sync.importer import no_progress
from config.settings import Settings
from handlers.cli.run import tune_collector

NEW_COMMITS = 10


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process, which may be a git."""


class ColdSync(NamedTuple):
    git_log: float
    seconds: float
    megabytes: float


def cold_sync(clone: Path, data_dir: Path, rounds: int) -> ColdSync:
    """Medians of alternating rounds. The last round's store is left in `data_dir`."""
    baselines, syncs = [], []
    for _ in range(rounds):
        shutil.rmtree(data_dir, ignore_errors=True)
        data_dir.mkdir()
        baselines.append(_run(data_dir, "git", "-C", clone, "log", "--no-merges", "--numstat", "-M"))
        syncs.append(_run(data_dir, COMMITCARD, "sync", clone, "--as", f"bench/{data_dir.name}"))
    return ColdSync(
        median(run.seconds for run in baselines),
        median(run.seconds for run in syncs),
        max(run.megabytes for run in syncs),
    )


async def refresh(clone: Path, data_dir: Path, rounds: int, cards: int) -> tuple[float, float]:
    """Median seconds until ten new commits count, and until their authors' cards are warm again too.

    The services are open and warm, as a running bot's are. The clone's own last commits are the new ones.
    """
    copy = data_dir / "copy.git"
    _git(clone, "clone", "--quiet", "--bare", "--shared", ".", copy)
    head = _git(copy, "rev-parse", "HEAD")
    first, *tips = (f"{head}~{NEW_COMMITS * behind}" for behind in range(rounds, -1, -1))
    _git(copy, "update-ref", "HEAD", first)
    authors = list(dict.fromkeys(_git(copy, "log", "--format=%ae", f"{first}..{head}").split()))
    counted, warm = [], []
    tune_collector()
    async with open_services(Settings.model_construct(data_dir=data_dir, offline=True)) as services:
        synced = await services.tracking.sync_source(OPERATOR, str(copy), no_progress, name="bench/refreshed")
        directory = await services.profiles.directory(MEMBERS)
        people = dict.fromkeys(person.id for address in authors for person in directory.exactly(address))
        for person_id in list(people)[:cards]:
            await services.profiles.card(person_id, None, MEMBERS)
        for tip in tips:
            _git(copy, "update-ref", "HEAD", tip)
            started = time.perf_counter()
            await services.repository_sync.refresh(synced.repository.id)
            counted.append(time.perf_counter() - started)
            await services.profiles.rewarm(services.priorities)
            warm.append(time.perf_counter() - started)
    return median(counted), median(warm)


def _run(data_dir: Path, *command: str | Path) -> Run:
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment(data_dir), cwd=data_dir, **quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024)


def _git(folder: Path, *arguments: str | Path) -> str:
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True).strip()
