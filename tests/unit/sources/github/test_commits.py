import json

import pytest

from bot.records import ExclusionReason, FileChange, Signature
from bot.sources.github.errors import NeedsToken, NotFound
from bot.sources.github.records import Listing, RemoteCommit
from tests.fakes.history import BORIS, Submodule, code
from tests.unit.sources.github.builders import add_commits, hour, whole


async def history(client):
    return await whole(client.history(await client.repository("acme/core"), await client.account("ada")))


async def changes(client, sha):
    return await client.changes(await client.repository("acme/core"), sha)


async def test_history_holds_only_what_the_person_authored(either, core):
    first = core.commit("Start\n\nWith a body.", at=hour(0).isoformat())
    core.commit("Pair\n\nCo-authored-by: Ada <ada@acme.test>", by=BORIS, at=hour(1).isoformat())
    side = core.commit("Side", by="A. L. <ada@home.test>", on="side", after=first, at=hour(2).isoformat())
    core.commit("Merge side", merge=side)
    core.commit("Unmerged", on="draft", after=first)
    assert await history(either) == Listing(
        (
            RemoteCommit(side, Signature("A. L.", "ada@home.test"), hour(2), hour(2), "Side"),
            RemoteCommit(first, Signature("Ada Lindqvist", "ada@acme.test"), hour(0), hour(0), "Start\n\nWith a body."),
        )
    )


async def test_history_is_paged_to_its_end(github, either, core):
    shas = add_commits(core, 201)
    assert [commit.sha for commit in (await history(either)).items] == shas[::-1]
    assert sum(call.operation == "History" or call.path.endswith("/commits") for call in github.requests) == 3


async def test_history_stays_at_the_pinned_head(client, core):
    first = core.commit("Start")
    pinned = await client.repository("acme/core")
    core.commit("Later")
    assert [commit.sha for commit in (await whole(client.history(pinned, await client.account("ada")))).items] == [
        first
    ]


async def test_an_empty_repository_has_no_history(either, core):
    assert await history(either) == Listing(())


async def test_a_deleted_repository_is_not_an_empty_history(github, either, core):
    core.commit("Start")
    repository, ada = await either.repository("acme/core"), await either.account("ada")
    github.delete_repository("acme/core")
    with pytest.raises(NotFound, match="acme/core"):
        await whole(either.history(repository, ada))


async def test_an_unreadable_commit_makes_history_incomplete(github, client, core):
    shas = add_commits(core, 3)
    github.faults.hole(shas[1], "author")
    found = await history(client)
    assert ([commit.sha for commit in found.items], found.complete) == ([shas[2], shas[0]], False)


async def test_changes_tell_renames_binaries_and_submodules(client, core):
    core.commit("Start", {"old.py": code(20), "same.py": code(5, "same"), "gone.py": code(3, "gone")})
    files = {"old.py": None, "new.py": code(22), "same.py": None, "moved.py": code(5, "same"), "gone.py": None}
    sha = core.commit("Rework", files | {"logo.png": b"\0\1", "empty.py": "", "lib": Submodule("1" * 40)})
    assert await changes(client, sha) == Listing(
        (
            FileChange("empty.py", 0, 0),
            FileChange("gone.py", 0, 3),
            FileChange("lib", 1, 0, ExclusionReason.SUBMODULE),
            FileChange("logo.png", 0, 0, ExclusionReason.BINARY),
            FileChange("moved.py", 0, 0, moved_from="same.py"),
            FileChange("new.py", 2, 0, moved_from="old.py"),
        )
    )


@pytest.mark.parametrize(("count", "listed", "complete", "pages"), [(301, 301, True, 2), (3001, 3000, False, 10)])
async def test_changes_are_paged_until_github_stops(github, client, core, count, listed, complete, pages):
    found = await changes(client, core.commit("Import", {f"f{n}": "same\n" for n in range(count)}))
    assert (len(set(found.items)), found.complete, len(github.requests) - 1) == (listed, complete, pages)


async def test_a_diff_that_github_gave_up_on_is_incomplete(github, client, core):
    file = {"filename": "huge.sql", "status": "added", "additions": 0, "deletions": 0}
    github.faults.reply(200, json.dumps({"stats": {"total": 900_000}, "files": [file]}), on="/commits/")
    assert not (await changes(client, core.commit("Dump"))).complete


async def test_an_unknown_commit_is_not_found(client, core):
    core.commit("Start")
    with pytest.raises(NotFound, match="commit 000000000000 in acme/core"):
        await changes(client, "0" * 40)


async def test_changes_need_a_token(anonymous, core):
    with pytest.raises(NeedsToken):
        await changes(anonymous, core.commit("Start"))
