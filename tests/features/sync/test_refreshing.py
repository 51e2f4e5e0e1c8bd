"""A later sync gives what a first one would, whatever happened to the repository in between."""

import pytest

from bot.access import MEMBERS, OPERATOR, PUBLIC
from bot.analysis import kinds
from bot.analysis.directory import NoSinglePerson
from bot.errors import CommitcardError
from tests.fakes.history import BORIS, code, git


async def test_many_small_syncs_equal_one_cold_sync(tracked, matches_a_cold_sync):
    repository = tracked.history
    base = repository.commit("Begin", {"a.py": code(30)}, at="2026-01-05T09:00Z")
    topic = repository.commit("feat: add search", on="topic", after=base, by=BORIS, at="2026-01-06T09:00Z")
    root = repository.commit("Start the plugin", on="plugin", by=BORIS, at="2021-06-01T09:00Z")
    added = [(await tracked.sync()).added]
    for step in (
        {"message": "Move a", "files": {"a.py": None, "b.py": code(31)}, "at": "2026-02-01T09:00Z"},
        {"message": "Merge topic", "merge": topic, "at": "2026-03-01T09:00Z"},
        {"message": "Import the plugin", "merge": root, "at": "2026-04-01T09:00Z"},
    ):
        repository.commit(**step)
        added.append((await tracked.sync()).added)
    assert [*added, (await tracked.sync()).added] == [1, 1, 1, 1, 0]
    await matches_a_cold_sync(tracked.source)


async def test_a_foxtrot_merge_moves_earlier_commits_as_a_cold_sync_would(tracked, exported, matches_a_cold_sync):
    repository = tracked.history
    base = repository.commit("Begin", at="2026-01-05T09:00Z")
    pushed = repository.commit("Add search", at="2026-02-05T09:00Z")
    await tracked.sync()
    local = repository.commit("Add tabs", on="laptop", after=base, at="2026-03-05T09:00Z")
    repository.commit("Merge main into laptop", after=local, merge=pushed, at="2026-04-05T09:00Z")
    await tracked.sync()
    assert {row.sha: row.landed_at[:7] for row in await exported()}[pushed] == "2026-04"
    await matches_a_cold_sync(tracked.source)


@pytest.mark.parametrize("rewrite", ["amended", "rewound", "unrelated"])
async def test_a_force_push_forgets_what_is_gone(tracked, profile, matches_a_cold_sync, rewrite):
    repository = tracked.history
    base = repository.commit("Begin")
    repository.commit("Leak a key", by=BORIS)
    await tracked.sync()
    heads = {
        "amended": repository.commit("Read the key from a file", on="amended", after=base),
        "rewound": base,
        "unrelated": repository.commit("Begin again", on="unrelated"),
    }
    git(repository.path, "update-ref", "refs/heads/main", heads[rewrite])
    git(repository.path, "gc", "--quiet", "--prune=now")
    synced = await tracked.sync()
    assert (synced.added, synced.removed) == {"amended": (1, 1), "rewound": (0, 1), "unrelated": (1, 2)}[rewrite]
    await matches_a_cold_sync(tracked.source)
    with pytest.raises(NoSinglePerson):
        await profile("Boris Okafor")


async def test_a_new_default_branch_is_followed(tracked, exported):
    repository = tracked.history
    base, _ = repository.commit("Begin"), repository.commit("Patch the old line")
    newer = repository.commit("Start version two", on="release/2", after=base)
    await tracked.sync()
    git(repository.path, "symbolic-ref", "HEAD", "refs/heads/release/2")
    assert (await tracked.sync()).repository.branch == "release/2"
    assert {row.sha for row in await exported()} == {base, newer}


async def test_an_empty_repository_is_tracked_until_it_has_commits_and_after(tracked, exported):
    assert (await tracked.sync()).repository.head is None
    tracked.history.commit("Begin")
    assert (await tracked.sync()).added == 1
    git(tracked.history.path, "update-ref", "-d", "refs/heads/main")
    assert (await tracked.sync()).removed == 1
    assert await exported() == []


async def test_a_source_that_vanishes_leaves_its_figures_and_says_why(tracked, services, exported, tmp_path):
    tracked.history.commit("Begin")
    await tracked.sync()
    away = tracked.history.path.rename(tmp_path / "away")
    with pytest.raises(CommitcardError, match="core"):
        await services.commit_sync.sync(1)
    assert (await services.tracking.repositories(MEMBERS))[0].error
    assert len(await exported()) == 1
    away.rename(tracked.history.path)
    await services.commit_sync.sync(1)
    assert (await services.tracking.repositories(MEMBERS))[0].error is None


async def test_a_known_name_from_a_new_place_moves_and_is_private_again(history, sync, services, exported):
    old, new = history("old"), history("new")
    old.commit("Begin here")
    sha = new.commit("Begin there")
    await sync(old, public=True)
    await sync(new, "ACME/Core")
    assert [(r.name, r.source) for r in await services.tracking.repositories(MEMBERS)] == [("acme/core", str(new.path))]
    assert [row.sha for row in await exported()] == [sha]
    assert await exported(PUBLIC) == []


async def test_a_move_that_fails_changes_nothing(history, sync, sync_from, services, tmp_path):
    repository = history()
    repository.commit("Begin")
    await sync(repository, public=True)
    before = await services.tracking.repositories(MEMBERS)
    with pytest.raises(CommitcardError, match="not found"):
        await sync_from((tmp_path / "typo").as_uri())
    assert await services.tracking.repositories(MEMBERS) == before


async def test_a_source_keeps_the_name_that_it_was_given(history, sync):
    repository = history()
    await sync(repository, "acme/chosen")
    assert (await sync(repository, None)).repository.name == "acme/chosen"


async def test_new_rules_for_kinds_judge_stored_commits_again(history, sync, exported, monkeypatch):
    repository = history()
    repository.commit("feat: add search")
    await sync(repository)
    monkeypatch.setattr(kinds, "VERSION", kinds.VERSION + 1)
    monkeypatch.setattr("bot.services.sync.classify.classify", lambda *_, **__: ("docs", "a new rule"))
    await sync(repository)
    assert [(row.kind, row.kind_reason) for row in await exported()] == [("docs", "a new rule")]


async def test_untracking_forgets_the_commits_and_the_mirror(tracked, services, exported):
    tracked.history.commit("Begin")
    await tracked.sync()
    await services.tracking.untrack(OPERATOR, "Acme/Core")
    assert await exported() == []
    assert list(services.settings.data_dir.glob("mirrors/*.git")) == []
