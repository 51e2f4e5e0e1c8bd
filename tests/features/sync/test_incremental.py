"""A bot that keeps up with each change replies as one that regroups everybody and has nothing cached."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest
from sqlalchemy import delete

from bot.access import OPERATOR, Viewer
from bot.errors import CommitcardError
from bot.questions.query import ConversationState
from bot.services.grouping import regroup
from bot.store.revisions import outdate_everything
from bot.store.tables import alias_keys
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.types import Ask, PreviewDigest
from tests.fakes.history import code

# Few enough that they collide: namesakes, handles that are also names, and addresses that change hands.
NAMES = (
    "Ada Lindqvist",
    "ada",
    "alindqvist",
    "Lindqvist, Ada",
    "Ada Okafor",
    "Boris Okafor",
    "boris",
    "okafor",
    "root",
)
ADDRESSES = (
    *("ada@acme.test", "ada@home.test", "alindqvist@mail.test", "boris@acme.test", "b@okafor.test", "root@localhost"),
    *("7+ada@users.noreply.github.com", "ada.lindqvist@mail.test", "okafor@mail.test"),
)
QUESTIONS = (
    *("who contributed?", "who knows paging?", "what did ada lindqvist fix?", "who added sorting?"),
    "how many commits did boris okafor make?",
)
COMMANDS = (PreviewDigest("2026"), *(Ask(question, ConversationState()) for question in QUESTIONS))


class Company:
    """Three repositories, and the things that happen to them."""

    def __init__(self, dice, history, sync, services):
        self.dice, self.sync, self.privacy = dice, sync, services.privacy
        self.repositories = {f"acme/{name}": history(name) for name in ("core", "web", "docs")}

    def someone(self):
        return f"{self.dice.choice(NAMES)} <{self.dice.choice(ADDRESSES)}>"

    async def push(self, **options):
        dice = self.dice
        name, topic = dice.choice(sorted(self.repositories)), dice.choice(("paging", "sorting"))
        message, files = f"{dice.choice(('feat', 'fix'))}: {topic}", {f"{topic}.py": code(dice.randint(1, 99))}
        if dice.random() < 0.3:
            message += f"\n\nCo-authored-by: {self.someone()}"
        if dice.random() < 0.1:
            files[".mailmap"] = f"{self.someone()} <{dice.choice(ADDRESSES)}>\n"
        self.repositories[name].commit(message, files, by=self.someone(), at=f"2026-0{dice.randint(1, 6)}-10T12:00Z")
        await self.sync(self.repositories[name], name, **options)

    async def change_visibility(self):
        await self.push(public=self.dice.random() < 0.7)

    async def decide(self):
        one, other = self.dice.sample(ADDRESSES, 2)
        decision = self.dice.choice(("hide", "unhide", "merge"))
        with suppress(CommitcardError):  # nobody has that address yet, or several people do
            await getattr(self.privacy, decision)(OPERATOR, one, *[other] * (decision == "merge"))


async def replies(services):
    found = []
    for viewer in (OPERATOR, Viewer("guest")):
        context, audience = Context(services, viewer), viewer.audience
        found += [await dispatch(command, context) for command in COMMANDS]
        for person in sorted((await services.profiles.directory(audience)).people, key=lambda each: each.id):
            profile = (await services.profiles.card(person.id, None, audience)).profile
            # Other people's names and the count of colleagues may lag by an hour.
            found.append(replace(profile, network=None, co_authored_changes=()))
            found.append(sorted(each.id for each in profile.network.collaborators))
    return found


@pytest.mark.parametrize("seed", range(2))
async def test_keeping_up_equals_rebuilding(history, sync, services, install, seed):
    dice = random.Random(seed)
    company = Company(dice, history, sync, services)
    await company.push(public=True)
    for _ in range(3):
        events = dice.choices((company.push, company.change_visibility, company.decide), (8, 1, 1), k=4)
        for event in events[:-1]:
            await event()
        await replies(services)  # so that the last event alone must outdate what it alters
        await events[-1]()
        kept_up = await replies(services)
        fresh = await install()
        async with fresh._database.writing() as connection:
            await connection.execute(delete(alias_keys))
            await outdate_everything(connection)
            await regroup(connection)
        assert kept_up == await replies(fresh)
