import gc

import pytest
from typer.testing import CliRunner

from handlers.terminal.cli import app


@pytest.fixture
def run():
    """Runs the command line in this process, which is much quicker than `commitcard`, and checks its exit status."""

    def run(*arguments, status=0, stdin=None):
        done = CliRunner().invoke(app, list(map(str, arguments)), stdin, {"COLUMNS": "200"}, catch_exceptions=False)
        assert done.exit_code == status, done.output
        assert "unexpectedly" not in done.stderr
        return done

    thresholds = gc.get_threshold()
    yield run
    gc.unfreeze()
    gc.set_threshold(*thresholds)


@pytest.fixture
def core(history, run):
    repository = history()
    repository.commit("feat: add paging (#7)", at="2026-02-10T12:00Z")
    repository.commit("fix: stop paging at the end (#9)", at="2026-03-10T12:00Z")
    run("sync", repository.path, "--as", "acme/core")
    return repository
