"""Starts `commitcard` in a real process, forked from one that has done the imports, which take over a second."""

import multiprocessing
import os
import sys
from pathlib import Path

from handlers.cli.main import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["handlers.cli.chat", "handlers.doctor", "handlers.serve", "bot.sources.github.client"])


def start_commitcard(arguments, *, stderr, stdout=os.devnull, stdin=os.devnull, environment=None):
    """The streams are paths. Returns a `multiprocessing.Process`."""
    streams = (stdin, stdout, stderr)
    for path in streams:
        Path(path).touch()
    process = _FORKS.Process(target=_run, args=(list(map(str, arguments)), streams, os.environ | (environment or {})))
    process.start()
    return process


def _run(arguments, streams, environment):
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY if number else os.O_RDONLY), number)
    sys.stdin = os.fdopen(0)
    sys.argv = ["commitcard", *arguments]
    main()
