"""Collaborators and counts, from real history."""

import asyncio

from bot.access import MEMBERS, PUBLIC
from bot.questions.query import ConversationState
from bot.services.questions.runner import Asker
from bot.writing.prose import plain
from tests.fakes.history import ADA, BORIS, code

CHEN = "Chen Wei <chen@other.test>"
CLAUDE = "Claude <noreply@anthropic.com>"
ROBOT = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>"


def reasons(profile):
    return {each.name: plain(each.reason) for each in profile.network.collaborators}


async def test_co_authors_and_neighbours_are_collaborators_but_tools_are_not(history, sync, profile):
    repository = history()
    trailers = f"Co-authored-by: {BORIS}\nCo-authored-by: {CLAUDE}"
    repository.commit(f"feat: add paging (#7)\n\n{trailers}", {"src/pages.py": code(3)})
    theirs = repository.commit("fix: stop at the end", {"src/pages.py": code(4)}, by=CHEN, at="2026-03-12T12:00Z")
    repository.commit("Bump it", {"src/pages.py": code(5)}, by=ROBOT, at="2026-03-13T12:00Z")
    await sync(repository)
    ada = await profile("Ada Lindqvist")
    assert list(reasons(ada).items()) == [
        ("Boris Okafor", "co-wrote 1 commit (#7)"),
        ("Chen Wei", "changed 1 of the same files (pages.py)"),
    ]
    (shared,) = ada.network.collaborators[1].files
    assert (shared.own.text, shared.theirs.text) == ("#7", theirs[:7])
    assert ada.network.shared_repositories == 1


async def test_distant_changes_sweeps_and_changelogs_make_no_tie(history, sync, profile):
    repository = history()
    repository.commit("feat: add paging", {"src/pages.py": code(3), "CHANGELOG.md": "one\n"})
    repository.commit("feat: add search", {"src/search.py": code(3), "CHANGELOG.md": "two\n"}, by=CHEN)
    sweep = {f"src/part{n}.py": code(n + 1) for n in range(30)} | {"src/pages.py": code(4)}
    repository.commit("style: reformat", sweep, by=CHEN)
    repository.commit("fix: stop at the end", {"src/pages.py": code(5)}, by=BORIS, at="2026-04-10T12:00Z")
    await sync(repository)
    assert reasons(await profile("Ada Lindqvist")) == {}


async def test_a_file_that_everybody_touches_counts_for_little(history, sync, profile):
    repository = history()
    repository.commit("feat: add paging", {"src/pages.py": code(3), "src/routes.py": code(1)})
    for number, name in enumerate(["Dana Ruiz", "Emil Novak", "Farah Aziz", "Gus Olsen", "Hana Sato"], 2):
        repository.commit("feat: add a route", {"src/routes.py": code(number)}, by=f"{name} <{number}@other.test>")
    repository.commit("fix: stop at the end", {"src/pages.py": code(4)}, by=BORIS)
    await sync(repository)
    assert list(reasons(await profile("Ada Lindqvist"))) == ["Boris Okafor"]


async def test_the_network_is_that_of_the_audience_and_the_period(history, sync, profile):
    core, secret = history(), history("secret")
    core.commit("feat: start", by=CHEN, at="2026-01-10T12:00Z")
    core.commit("feat: add search", at="2026-01-10T12:00Z")
    core.commit("feat: add paging")
    secret.commit(f"feat: add billing\n\nCo-authored-by: {ADA}", by=BORIS)
    await sync(core, public=True)
    await sync(secret, "acme/secret")

    async def seen(*asked):
        found = await profile(*asked)
        return list(reasons(found)), found.network.shared_repositories, found.network.same_organization

    assert await seen("Ada Lindqvist") == (["Boris Okafor"], 2, 1)
    assert await seen("Ada Lindqvist", PUBLIC) == ([], 1, 0)
    assert await seen("Ada Lindqvist 2026-01") == ([], 1, 0)
    assert await seen("Ada Lindqvist 2026-03") == (["Boris Okafor"], 1, 1)


async def test_a_public_mail_host_is_no_organisation(history, sync, profile):
    repository = history()
    repository.commit("feat: add paging", by="Dana Ruiz <dana@gmail.com>")
    repository.commit("feat: add search", by="Emil Novak <emil@gmail.com>")
    await sync(repository)
    network = (await profile("Dana Ruiz")).network
    assert (network.organization, network.same_organization) == (None, None)


async def test_more_questions_about_collaborators_than_connections_are_all_answered(history, sync, services):
    repository, names = history(), [f"Person {letter}son" for letter in "ABCDEFGHIJKLMNOP"]
    repository.commits(
        [
            {"message": f"Add a part\n\nCo-authored-by: {BORIS}", "by": f"{name} <{at}@acme.test>"}
            for at, name in enumerate(names)
        ]
    )
    await sync(repository)
    asked = (
        services.questions.ask(f"who does {name} work with?", ConversationState(), Asker(MEMBERS)) for name in names
    )
    exchanges = await asyncio.gather(*asked)
    assert [[person.name for person in each.answer.people] for each in exchanges] == [["Boris Okafor"]] * 16
