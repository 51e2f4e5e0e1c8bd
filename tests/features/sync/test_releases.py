"""Releases from version tags, as periods, and the branch that is followed."""

import json
import re

import pytest

from bot.access import MEMBERS, PUBLIC
from bot.errors import CommitcardError
from bot.questions.query import ConversationState
from bot.services.questions.runner import Asker
from handlers.cli.json_output import answer_json
from tests.fakes.history import BORIS, git


def tag(repository, name, sha):
    git(repository.path, "-c", "user.name=Ada", "-c", "user.email=ada@acme.test", "tag", "-f", "-m", name, name, sha)


def release_twice(repository):
    """Two versions within one day, the second with a pre-release, and a patch release that was never merged."""
    first, second, third, _ = (repository.commit(f"feat: add part {name}") for name in ("one", "two", "three", "four"))
    backport = repository.commit("fix: close the socket", on="1.x", after=first)
    for name, sha in {"v1.0.0": first, "v1.0.1": backport, "v2.0.0rc1": second, "v2.0.0": third, "v2": third}.items():
        tag(repository, name, sha)
    tag(repository, "nightly", first)
    return first


@pytest.mark.parametrize(("tagged", "released"), [("2026-04-02", "2026-04-02"), ("2026-09-01", "2026-03-30")])
async def test_a_release_is_dated_by_its_tag_unless_that_came_much_later(
    tracked, commitcard, monkeypatch, tagged, released
):
    sha = tracked.history.commit("feat: add paging", at="2026-03-30T12:00Z")
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{tagged}T12:00:00Z")
    tag(tracked.history, "v1.0.0", sha)
    await tracked.sync()
    [release] = json.loads(commitcard("digest", "--period", "2026-03..2026-09", "--json").stdout)["releases"]
    assert release["date"] == released


async def test_a_commit_is_in_the_first_release_that_holds_it(tracked, exported):
    first = release_twice(tracked.history)
    await tracked.sync()

    async def releases():
        return {row.subject.split()[-1]: row.release for row in await exported()}

    assert await releases() == {"one": "v1.0.0", "two": "v2.0.0rc1", "three": "v2.0.0", "four": None}
    git(tracked.history.path, "tag", "-d", "v2.0.0rc1")
    tag(tracked.history, "v0.9", first)
    tag(tracked.history, "v3.0", "main")
    tag(tracked.history, "v4.0", "main^{tree}")
    await tracked.sync()
    assert await releases() == {"one": "v1.0.0", "two": "v2.0.0", "three": "v2.0.0", "four": "v3.0"}


async def test_a_release_or_a_range_is_a_period(history, sync, profile):
    release_twice(repository := history())
    await sync(repository)
    wanted = {"v1.0.0": 1, "2.0.0": 2, "v2": 2, "v2.0.0rc1": 1, "v1.0.1..v2.0.0": 2, "core@v2.0.0rc1..v2.0.0": 1}
    assert {text: (await profile(f"Ada Lindqvist {text}")).tally.commits for text in wanted} == wanted
    for text, problem in {"v7.0": "is no release", "v2.0.0..v1.0.0": "ends before it starts"}.items():
        with pytest.raises(CommitcardError, match=problem):
            await profile(f"Ada Lindqvist {text}")


async def test_a_tag_is_looked_for_only_where_the_reader_can_see(history, sync, profile):
    for name, public in (("core", True), ("secret", False)):
        repository = history(name)
        tag(repository, "v1.0", repository.commit("Add paging"))
        await sync(repository, f"acme/{name}", public=public)
    with pytest.raises(CommitcardError, match=r"2 repositories have “v1.0”; say which, as in `acme/core@v1.0`"):
        await profile("Ada Lindqvist v1.0", MEMBERS)
    assert (await profile("Ada Lindqvist v1.0", PUBLIC)).repository_names == ["acme/core"]
    with pytest.raises(CommitcardError, match="is no release"):
        await profile("Ada Lindqvist secret@v1.0", PUBLIC)


def test_digests_and_questions_take_releases(history, run):
    release_twice(repository := history())
    run("sync", repository.path, "--as", "acme/core")
    digest = json.loads(run("digest", "--period", "v2.0.0", "--json").stdout)
    assert (digest["totals"]["commits"], digest["previous_totals"], digest["newcomers"]) == (2, None, [])
    assert "core digest · v1.0.0..v2.0.0rc1" in run("digest", "acme/core", "v1.0.0..v2.0.0rc1").stdout
    questions = ("how many commits landed in v2.0.0?", "how many commits between v1.0.0 and v2.0.0rc1?")
    assert [json.loads(run("ask", question, "--json").stdout)["value"] for question in questions] == [2, 1]


def work_on_dev(repository):
    base = repository.commit("Start", by=BORIS, at="2025-01-10T12:00Z")
    repository.commits([{"message": f"Add part {n}", "on": "dev", "after": None if n else base} for n in range(12)])


@pytest.mark.parametrize("source", ["path", "url"])
def test_status_points_to_the_branch_with_the_work_and_sync_follows_it(history, run, source):
    work_on_dev(repository := history())
    sync = ("sync", getattr(repository, source), "--as", "acme/core")
    run(*sync)
    assert "most recent work is on dev, 12 commits" in run("status").stdout
    assert "13 commits on dev" in run(*sync, "--branch", "dev").output
    assert "no branch “nope”" in run(*sync, "--branch", "nope", status=1).output
    assert "not a branch's name" in run(*sync, "--branch", "a:b", status=1).output
    assert "13 commits on dev" in run("sync").output
    assert "ahead" not in run("status").stdout
    assert "1 commit on main" in run(*sync, "--branch", "HEAD").output


async def test_a_release_holds_what_the_repositorys_packages_released_since_the_last(history, sync, services):
    repository = history()
    for name, part in {"v1.0.0": "paging", "ui-0.1.0": "buttons", "ui-0.2.0": "menus", "v1.1.0": "sorting"}.items():
        tag(repository, name, repository.commit(f"feat: add {part}"))
    tag(repository, "api-0.1.0", "v1.0.0^{}")
    repository.commit("feat: add search")
    await sync(repository)

    async def ask(*questions):
        state = ConversationState()
        for question in questions:
            answer, state = await services.questions.ask(question, state, Asker(MEMBERS))
        return answer_json(answer)

    counts = {"in core 1.1": 3, "in v1.0.0": 1, "since v1.0.0": 4, "since v1.1.0": 1}
    assert {when: (await ask(f"how many commits landed {when}?"))["value"] for when in counts} == counts
    assert (await ask("how many commits in v1.0.0?", "and the next release?"))["value"] == 3
    assert (await ask("who added sorting?", "what else shipped in that release?"))["value"] == 3
    assert re.search(r"in ui-0.1.0, of .*, and then in v1.1.0", (await ask("which release has the buttons?"))["text"])
