import pytest


@pytest.fixture
def core(history, run):
    repository = history()
    repository.commit("feat: add paging (#7)", at="2026-02-10T12:00Z")
    repository.commit("fix: stop paging at the end (#9)", at="2026-03-10T12:00Z")
    run("sync", repository.path, "--as", "acme/core")
    return repository
