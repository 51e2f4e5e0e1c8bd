"""A cold `commitcard sync`, start-up included, beside one `git log --no-merges --numstat -M`.

Usage: python -m benchmarks.cold_sync CLONE [ROUNDS]
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

COMMITCARD = Path(sys.executable).with_name("commitcard")


def seconds(*command: str | Path, env: Mapping[str, str] | None = None) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def git_log(clone: Path) -> float:
    return seconds("git", "-C", clone, "log", "--no-merges", "--numstat", "-M")


def cold_sync(clone: Path) -> float:
    with TemporaryDirectory() as folder:
        settings = {"COMMITCARD_DATA_DIR": folder, "COMMITCARD_OFFLINE": "1", "PATH": os.environ["PATH"]}
        return seconds(COMMITCARD, "sync", clone, "--as", "bench/cold", env=settings)


def main(clone: Path, rounds: int) -> None:
    git_log(clone)  # so that both find the packs in the page cache
    pairs = [(git_log(clone), cold_sync(clone)) for _ in range(rounds)]
    baseline, ours = map(statistics.median, zip(*pairs, strict=True))
    print(f"{os.cpu_count()} cores, median of {rounds} alternating rounds")
    print(f"git log          {baseline:6.2f} s")
    print(f"commitcard sync  {ours:6.2f} s")
    print(f"ratio            {ours / baseline:6.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 5)
