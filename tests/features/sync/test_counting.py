"""What counts, for whom and when, on histories that are easy to get wrong."""

import pytest

from bot.access import MEMBERS, OPERATOR, PUBLIC
from bot.analysis.directory import NoSinglePerson
from bot.records import ExclusionReason
from tests.fakes.history import ADA, BORIS, Submodule, code, git


def months(profile):
    return {month.period.code: month.tally.commits for month in profile.months}


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ({"app/router.go": None, "net/router.go": code(80)}, 0),
        ({"app/router.go": None, "net/router.go": code(83)}, 3),
        ({"app/router.go": code(78) + "other = 1\n"}, 3),
        ({"app/router.go": None}, 80),
        ({"app/copy.go": code(80)}, 80),
        ({}, 0),
    ],
    ids=["moved", "moved and extended", "edited", "deleted", "copied", "nothing"],
)
async def test_lines_are_added_plus_deleted_with_moves_detected(history, sync, profile, change, lines):
    repository = history()
    repository.commit("Add the router", {"app/router.go": code(80)}, by=BORIS)
    repository.commit("Rework the router", change)
    await sync(repository)
    tally = (await profile("Ada Lindqvist")).tally
    assert (tally.commits, tally.lines) == (1, lines)


async def test_files_that_nobody_wrote_count_nothing_and_are_accounted_for(history, sync, profile):
    repository = history()
    repository.commit("Mark the stubs", {".gitattributes": "stubs/* linguist-generated=true\n"}, by=BORIS)
    files = {
        "src/main.rs": code(6),
        "Cargo.lock": code(300),
        "stubs/service.java": code(200),
        "node_modules/pad/index.js": code(100),
        "assets/font.woff": b"wOFF\0\1\2",
        "deps/zlib": Submodule("a" * 40),
    }
    repository.commit("Add the daemon", files)
    await sync(repository)
    ada = await profile("Ada Lindqvist")
    assert (ada.tally.lines, list(ada.languages)) == (6, ["Rust"])
    assert ada.left_out == {
        ExclusionReason.LOCK: (1, 300),
        ExclusionReason.GENERATED: (1, 200),
        ExclusionReason.VENDORED: (1, 100),
        ExclusionReason.BINARY: (1, 0),
        ExclusionReason.SUBMODULE: (1, 0),
    }


async def test_moving_or_removing_a_submodule_counts_nothing(history, sync, exported):
    repository = history()
    for pinned in (Submodule("a" * 40), Submodule("b" * 40), None):
        repository.commit("Change the engine", {"engine": pinned})
    await sync(repository)
    assert [row.lines for row in await exported()] == [0, 0, 0]


async def test_attributes_that_change_later_apply_to_earlier_commits(history, sync, profile):
    repository = history()
    repository.commit("Add the models", {"models/user.py": code(40), "app.py": code(2)})
    seen = []
    for attributes in ("*.png binary\n", "models/** linguist-vendored\n", None):
        repository.commit("Change the attributes", {".gitattributes": attributes}, by=BORIS)
        await sync(repository)
        seen.append((await profile("Ada Lindqvist")).tally.lines)
    assert seen == [42, 2, 42]


async def test_a_co_author_is_credited_once_and_an_author_is_not_their_own(history, sync, profile):
    repository = history()
    repository.commit("Add a mailmap", {".mailmap": f"{ADA} <ada@home.test>\n"}, by="Chen Yu <chen@acme.test>")
    named = (BORIS, "B. Okafor <BORIS@acme.test>", "Ada L <ada@home.test>")
    repository.commit("Add backoff\n\n" + "".join(f"CO-AUTHORED-BY: {who}\n" for who in named))
    await sync(repository)
    ada, boris = await profile("Ada Lindqvist"), await profile("Boris Okafor")
    assert (ada.tally.commits, len(ada.co_authored)) == (1, 0)
    assert (boris.tally.commits, boris.tally.lines, len(boris.co_authored)) == (0, 0, 1)


async def test_a_mailmap_joins_earlier_commits_and_the_newer_id_still_resolves(history, sync, profile):
    repository = history()
    repository.commit("Add tabs")
    await sync(repository)
    repository.commit("Add panes", by="lq <lq@college.test>")
    await sync(repository)
    older, newer = (await profile("Ada Lindqvist")).person.id, (await profile("lq")).person.id
    repository.commit("Add a mailmap", {".mailmap": f"{ADA} <lq@college.test>\n"}, by=BORIS)
    await sync(repository)
    joined = await profile(f"person:{newer}")
    assert older != newer
    assert (joined.person.id, joined.tally.commits) == (older, 2)


async def test_an_account_keeps_its_history_under_a_new_login(history, sync, profile):
    repository = history()
    repository.commit("Add tabs", by="nb <907+oldnoor@users.noreply.github.com>", at="2024-05-01T09:00Z")
    repository.commit("Add panes", by="Noor Bakr <907+noorb@users.noreply.github.com>")
    await sync(repository)
    found = [await profile(who) for who in ("NoorB", "oldnoor", "https://github.com/noorb/")]
    assert {(each.person.login, each.tally.commits) for each in found} == {("noorb", 2)}


@pytest.mark.parametrize(
    "authors",
    [
        ("Noor Bakr <you@example.com>", "Ivo Petrov <you@example.com>"),
        ("sam <sam@north.test>", "sam <s@south.test>"),
        ("Li Na <5+lina@users.noreply.github.com>", "Li Na <6+nali@users.noreply.github.com>"),
    ],
    ids=["placeholder address", "short name", "different accounts"],
)
async def test_strangers_stay_apart(history, sync, exported, authors):
    repository = history()
    repository.commits([{"message": "Add a widget", "by": author} for author in authors])
    await sync(repository)
    assert len({row.person_id for row in await exported()}) == 2


async def test_a_bot_is_exported_and_has_no_card(history, sync, profile, exported):
    repository = history()
    repository.commit("Update serde", by="renovate[bot] <29139614+renovate[bot]@users.noreply.github.com>")
    await sync(repository)
    assert [row.bot for row in await exported()] == [True]
    with pytest.raises(NoSinglePerson):
        await profile("renovate[bot]")


@pytest.mark.parametrize(("zone", "month"), [("UTC", "2026-01"), ("America/Denver", "2025-12")])
async def test_months_follow_the_setting_and_need_no_new_sync(history, sync, install, zone, month):
    repository = history()
    repository.commit("Add fireworks", at="2026-01-01T03:00Z")
    await sync(repository)
    profiles = (await install(timezone=zone)).profiles
    person, period = await profiles.find(f"Ada Lindqvist {month}", MEMBERS)
    assert months((await profiles.card(person.id, period, MEMBERS)).profile) == {month: 1}


async def test_work_counts_in_the_month_of_its_merge_and_unmerged_work_not_at_all(history, sync, profile):
    repository = history()
    base = repository.commit("Begin", by=BORIS, at="2025-10-01T09:00Z")
    search = repository.commit("Add search", on="search", after=base, at="2025-10-20T09:00Z")
    repository.commit("Sketch a cache", on="sketch", after=base, at="2025-11-05T09:00Z")
    repository.commit("Merge search", by=BORIS, merge=search, at="2025-12-02T09:00Z")
    await sync(repository)
    assert months(await profile("Ada Lindqvist")) == {"2025-12": 1}
    assert months(await profile("Boris Okafor")) == {"2025-10": 1}


async def test_a_hash_counts_once_in_the_first_repository_that_the_audience_sees(history, sync, services, exported):
    original, fork = history(), history("fork")
    shared = original.commit("Add search")
    git(fork.path, "fetch", "--quiet", original.path, "main:main")
    fork.commit("Add a theme", after=shared, at="2026-04-01T09:00Z")
    await sync(original, "zeta/app")
    await sync(fork, "alpha/app", public=True)
    assert [row.repository for row in await exported()] == ["zeta/app", "alpha/app"]
    assert [row.repository for row in await exported(PUBLIC)] == ["alpha/app", "alpha/app"]
    await services.tracking.untrack(OPERATOR, "zeta/app")
    assert [row.repository for row in await exported()] == ["alpha/app", "alpha/app"]


@pytest.mark.parametrize(
    "odd",
    [
        {"message": ""},
        {"message": b"R\xe9pare la fa\xe7ade \x02\x1d", "by": b"Zo\xeb Kr\xf6ger <zoe@acme.test>"},
        {"message": ":100644 100644 a b M\n\n1\t2\tfake.py\n" + "f" * 40},
        {"message": "long " * 10_000},
        {"by": "<>"},
        {"at": "1970-01-01T00:00Z"},
        {"files": {'a "b"\n\tc.py': code(1), ":{old => new}/ファイル.py": code(1, "other")}},
        {"files": {b"caf\xe9.py": code(1), "café.py": code(1, "other")}},
    ],
    ids=["no message", "latin-1", "like git's output", "huge", "no author", "epoch", "odd paths", "two encodings"],
)
async def test_an_odd_commit_loses_nothing_of_itself_or_its_neighbours(history, sync, exported, profile, odd):
    repository = history()
    shas = repository.commits([{"message": "Begin"}, {"message": "Add a widget"} | odd, {"message": "Finish"}])
    await sync(repository)
    rows = {row.sha: row for row in await exported()}
    assert {sha: row.lines for sha, row in rows.items()} == dict.fromkeys(shas, 2)
    assert shas[1] in [commit.sha for commit in (await profile(f"person:{rows[shas[1]].person_id}")).commits]
