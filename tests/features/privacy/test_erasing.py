"""Hiding and erasing, also of people who are not in the workspace."""

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.analysis.directory import NoSinglePerson
from bot.services.sync.importer import CommitImporter
from tests.fakes.history import BORIS
from tests.steps import ask, click


def stored_bytes(services):
    return b"".join(path.read_bytes() for path in services.settings.data_dir.glob("commitcard.db*")).lower()


async def test_hiding_covers_aliases_that_come_later_and_can_be_undone(core, services, sync, profile, exported):
    await services.privacy.hide(OPERATOR, "Boris Okafor")
    core.commit("Add more", by="Boris Okafor <okafor@else.test>")
    await sync(core)
    with pytest.raises(NoSinglePerson) as nobody:
        await profile("Boris Okafor")
    assert nobody.value.candidates == []
    assert {row.person for row in await exported()} == {"Ada Lindqvist"}
    assert [each.commits for each in await services.tracking.repositories(MEMBERS)] == [2]
    await services.privacy.unhide(OPERATOR, "Boris Okafor")
    assert (await profile("Boris Okafor")).tally.commits == 2


@pytest.mark.sqlite
async def test_erasing_leaves_no_name_or_address_and_a_later_fetch_skips_them(core, services, sync, profile, exported):
    core.commit("Add a mailmap", {".mailmap": f"{BORIS} <bo@old.test>\n"})
    await sync(core)
    await services.teams.add(OPERATOR, "platform", ["Boris Okafor"])
    await profile("Boris Okafor")
    assert b"okafor" in stored_bytes(services)

    await services.privacy.erase(OPERATOR, "Boris Okafor")
    assert not any(trace in stored_bytes(services) for trace in (b"okafor", b"boris", b"stop paging at the end"))

    core.commit("Add more", by="B. Okafor <BORIS@acme.test>")
    await services.tracking.untrack(OPERATOR, "acme/core")
    await sync(core)
    assert not any(trace in stored_bytes(services) for trace in (b"okafor", b"boris"))
    assert [row.person for row in await exported()] == ["Ada Lindqvist"] * 3


async def test_erasing_one_user_of_a_shared_address_spares_the_other(history, services, sync, exported):
    repository = history()
    for name in ("Ada Lindqvist", "Boris Okafor"):
        repository.commit("Add a part", by=f"{name} <root@localhost>")
    await sync(repository)
    await services.privacy.erase(OPERATOR, "Boris Okafor")
    await services.tracking.untrack(OPERATOR, "acme/core")
    await sync(repository)
    assert [row.person for row in await exported()] == ["Ada Lindqvist"]


async def test_erasing_in_slack_asks_first(core, bot, admin, profile):
    question = await ask(admin, "erase Boris Okafor")
    assert (await profile("Boris Okafor")).tally.commits == 1
    assert "is erased" in (await click(admin, question, "Erase for good")).plain
    with pytest.raises(NoSinglePerson):
        await profile("Boris Okafor")


async def test_hiding_outlasts_the_repository_in_which_it_was_decided(core, history, services, sync, exported):
    await services.privacy.hide(OPERATOR, "Boris Okafor")
    await services.tracking.untrack(OPERATOR, "acme/core")
    web = history("web")
    web.commit("Add a page", by="B. Okafor <boris@acme.test>")
    await sync(web, "acme/web")
    assert await exported() == []


async def test_an_erasure_during_a_sync_holds(core, services, sync, exported, monkeypatch):
    core.commit("Add more", by=BORIS)
    compare = CommitImporter._shape

    async def erased_meanwhile(*arguments):
        await services.privacy.erase(OPERATOR, "Boris Okafor")
        return await compare(*arguments)

    monkeypatch.setattr(CommitImporter, "_shape", erased_meanwhile)
    await sync(core)
    assert {row.person for row in await exported()} == {"Ada Lindqvist"}
