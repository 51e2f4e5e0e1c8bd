"""What a look-up may not do to others, and what must stay gone once it has gone."""

import pytest

from bot.access import MEMBERS, OPERATOR, PUBLIC
from bot.analysis.directory import PersonGone
from bot.errors import CommitcardError
from bot.questions.query import ConversationState
from bot.services.questions.runner import Asker
from tests.fakes.history import ADA, BORIS
from tests.features.github.driving import card_of, json_of, track, work_off


@pytest.mark.parametrize("token", [{}, {"github_token": None}])
async def test_a_found_repository_that_goes_private_is_dropped_unasked(github, hosted, install, token):
    services = await install(**token)
    hosted().commit("Add paging")
    person = (await card_of(services, "adal", PUBLIC)).profile.person
    github.make_private("acme/core")
    github.clock.advance(25 * 3600)
    await work_off(services)
    with pytest.raises(PersonGone):
        await services.profiles.card(person.id, None, PUBLIC)


async def test_a_strangers_mailmap_joins_nobody(github, hosted, services):
    github.add_user("carl", emails=["carl@else.test"])
    core, trap = hosted(), hosted("carl/trap")
    dora, emil = "Dora Quist <dora@acme.test>", "Emil Roth <emil@acme.test>"
    for repository in (core, trap):
        repository.commits([{"message": "Add a part", "by": who} for who in (dora, emil)])
    trap.commit("Add a mailmap", {".mailmap": f"{emil} {dora}\n"}, by="Carl <carl@else.test>")
    await track(services)
    await json_of(services, "github:carl")
    assert (await json_of(services, "Emil Roth"))["totals"]["commits"] == 1


async def test_an_erased_person_does_not_return_under_another_address_of_their_account(hosted, services, exported):
    core = hosted()
    core.commit("Add paging")
    await track(services)
    await services.privacy.erase(OPERATOR, "adal")
    core.commit("Add sorting", by="al <ada@home.test>")
    await track(services)
    assert await exported() == []


async def test_erasing_reaches_what_look_ups_found(hosted, services):
    hosted("adal/diary").commit("Add an entry")
    shared = hosted("bokafor/tools")
    shared.commit("Add a linter", by=BORIS)
    await json_of(services, "adal")
    shared.commit("Add a rule", by="A. L. <ada@acme.test>")
    await json_of(services, "bokafor")
    await services.privacy.erase(OPERATOR, "adal")
    stored = b"".join(path.read_bytes() for path in services.settings.data_dir.glob("commitcard.db*"))
    assert not any(trace in stored for trace in (b"ada@acme.test", b"Add a rule", b"diary"))
    assert len(list((services.settings.data_dir / "mirrors").glob("*.git"))) == 1


async def test_an_untrack_during_a_refresh_stands(hosted, services, monkeypatch):
    hosted().commit("Add paging")
    repository = await services.tracking.track(OPERATOR, "acme/core")
    ask_after = services.repository_sync._fetch_remote

    async def untracked_meanwhile(known):
        await services.tracking.untrack(OPERATOR, "acme/core")
        return await ask_after(known)

    monkeypatch.setattr(services.repository_sync, "_fetch_remote", untracked_meanwhile)
    with pytest.raises(CommitcardError, match="untracked just now"):
        await services.repository_sync.refresh(repository.id)
    assert await services.tracking.repositories(MEMBERS) == []


async def test_an_unreadable_app_key_is_recorded_instead_of_retried_at_once(hosted, install):
    hosted().commit("Add paging")
    services = await install(github_app_id="7", github_app_private_key="/no/such.pem")
    await services.tracking.track(OPERATOR, "acme/core")
    await work_off(services)
    assert "GITHUB_APP_PRIVATE_KEY" in (await services.tracking.repositories(MEMBERS))[0].error


@pytest.mark.parametrize(("limit", "value"), [(500, 1), (0, None)])
async def test_co_authored_work_is_answered_where_it_is_known_and_never_as_zero(hosted, install, limit, value):
    core = hosted()
    core.commit("Add paging")
    core.commit(f"Add sorting\n\nCo-authored-by: {ADA}", by=BORIS)
    services = await install(clone_limit_mb=limit)
    await json_of(services, "adal")
    questions = ("how many commits did adal co-author?", "when did adal last co-author a commit?")
    count, latest = [
        (await services.questions.ask(text, ConversationState(), Asker(MEMBERS))).answer for text in questions
    ]
    assert (count.value, latest.answered) == (value, value is not None)


async def test_reviews_are_unknown_until_a_look_up_has_finished(github, hosted, install):
    hosted().commits([{"message": "Add a part"}] * 2)
    services = await install(clone_limit_mb=0)

    async def reviews():
        return (
            await services.questions.ask("how many reviews did adal give?", ConversationState(), Asker(MEMBERS))
        ).answer.value

    github.faults.primary_limit(1800, on="/commits/", after=1)
    with pytest.raises(CommitcardError, match="rate limit"):
        await json_of(services, "adal")
    assert await reviews() is None
    github.clock.advance(1801)
    await json_of(services, "adal")
    assert await reviews() == 0
