"""A store that a release wrote opens whole, with its sources out of reach.

`stores/VERSION.json` holds each table's column names and rows, as the release with that schema left them.
"""

import json
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import JSON, Boolean, Date, MetaData, func, make_url, select
from sqlalchemy.ext.asyncio import create_async_engine

from bot.access import MEMBERS, OPERATOR, PUBLIC
from bot.store import schema
from tests.fakes.slack.turns import Turn
from tests.fakes.waiting import eventually
from tests.features.compatibility.history import write_history
from tests.steps import ask

STORES = Path(__file__).with_name("stores")
DIGEST_TS, QUESTION_TS = "1798215366.879686", "1798215371.021031"
DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg"}
FROM_TEXT = {Boolean: bool, Date: date.fromisoformat, JSON: json.loads}


def typed(column, value):
    convert = next((convert for kind, convert in FROM_TEXT.items() if isinstance(column.type, kind)), None)
    return convert(value) if convert and value is not None else value


def restore(connection, version, tables):
    schema.migrate(connection, version)
    metadata = MetaData()
    metadata.reflect(connection)
    for table in (table for table in metadata.sorted_tables if table.name in tables):
        names, *rows = tables[table.name]
        connection.execute(table.delete())
        connection.execute(
            table.insert(),
            [{name: typed(table.c[name], value) for name, value in zip(names, row, strict=True)} for row in rows],
        )
        if connection.dialect.name == "postgresql" and "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            connection.execute(select(func.setval(sequence, func.max(table.c.id))))


@pytest.fixture(params=["sqlite", "postgresql", "sqlite, copied to postgresql"])
def addresses(request, tmp_path):
    """Where the release wrote the store, and then where it is copied to."""
    server = request.getfixturevalue("postgres_server") if "postgresql" in request.param else None
    file = [f"sqlite:///{tmp_path}/released.db"] if "sqlite" in request.param else []
    return [*file, server.empty_database()] if server else file


@pytest.fixture(params=sorted(STORES.glob("*.json")), ids=lambda path: path.stem)
async def released(request, empty_store, addresses, slack, clock, commitcard, monkeypatch):
    """The restored store, and a workspace with the users, channel and messages that it refers to."""
    clock.set("2026-04-01T09:35Z")
    admin, ada, mira = slack.add_user("olga", admin=True), slack.add_user("ada"), slack.add_user("mira")
    channel = slack.add_channel("eng", [admin, ada, mira])
    digest, question = slack.post(channel.id, "The digest"), slack.post(channel.id, "A question", user=mira.id)
    waiting = Turn(slack, mira, channel)
    text = request.param.read_text().replace("RESPONSE_URL", waiting.response_url)
    text = text.replace(DIGEST_TS, digest.ts).replace(QUESTION_TS, question.ts)
    url = make_url(addresses[0])
    engine = create_async_engine(url.set(drivername=DRIVERS[url.drivername]))
    async with engine.begin() as connection:
        await connection.run_sync(restore, request.param.stem, json.loads(text))
    await engine.dispose()
    monkeypatch.setenv("DATABASE_URL", addresses[0])
    for target in addresses[1:]:
        commitcard("copy-to", target)
        monkeypatch.setenv("DATABASE_URL", target)
    return SimpleNamespace(
        admin=admin, ada=ada, mira=mira, channel=channel, digest=digest, question=question, waiting=waiting
    )


def work(rows):
    return sorted((row.person, row.subject, row.kind) for row in rows)


PUBLIC_WORK = [
    ("Ada Lindqvist", "feat: add paging (#1)", "feature"),
    ("Ada Lindqvist", "feat: add sorting", "refactor"),
    ("Ada Lindqvist", "fix: stop paging at the end", "bug"),
    ("Boris Okafor", "feat: add filters", "feature"),
    ("Boris Okafor", "fix: keep filters on reload", "bug"),
]
ALL_WORK = sorted([*PUBLIC_WORK, ("Ada Lindqvist", "feat: add the takeover plan", "feature")])


async def test_figures_and_decisions_hold_at_once_and_after_the_next_sync(
    released, services, exported, profile, history, sync
):
    assert (work(await exported(MEMBERS)), work(await exported(PUBLIC))) == (ALL_WORK, PUBLIC_WORK)
    ada, boris = await profile("adal"), await profile("nightowl")
    assert (ada.person.id, ada.person.company, ada.tally.lines, len(ada.merged)) == (5, "Acme", 18, 1)
    assert ada.quality.scores["ai_usage"].passes == [1]
    assert (boris.person.id, boris.person.name, len(boris.reviewed)) == (3, "Boris Okafor", 1)

    core, _ = write_history(history)
    core.commit("docs: explain paging")
    await sync(core)
    after = [*ALL_WORK, ("Ada Lindqvist", "docs: explain paging", "docs")]
    assert work(await exported()) == sorted(after)
    await services.privacy.unhide(OPERATOR, "hildegard@acme.test")
    assert work(await exported()) == sorted([*after, ("Hildegard Vantongeren", "feat: add whisper mode", "feature")])


async def test_slack_goes_on_where_the_release_stopped(released, bot, slack):
    admin, ada, mira, channel = released.admin, released.ada, released.mira, released.channel

    async def has_replied():
        return not await bot.pending_replies.any()

    await eventually(has_replied)
    assert released.waiting.replies[-1].text == "Ada Lindqvist: 4 commits"

    assert (await ask(mira, "me")).text == "Boris Okafor: 2 commits"
    assert "only your own record" in (await ask(mira, "hide")).plain
    assert "cannot be undone" in (await ask(ada, "erase")).plain
    assert "Ada Lindqvist and Boris Okafor" in (await ask(mira, "team platform")).plain
    assert "erased a person no longer stored" in (await ask(admin, "log")).plain
    schedule = (await ask(mira, "digest list", channel)).plain
    assert "monthly digest of acme/core" in schedule and "1 May 2026 at 09:00 (Europe/Paris)" in schedule

    posted = [message for message in slack.messages(channel) if not message.visible_to]
    assert posted == [released.digest, released.question]
    follow_up = await mira.mention(channel, "and the month before?", thread=released.question)
    assert "Ada Lindqvist landed 1 commit in February 2026" in (await follow_up.reply()).plain
    about_the_digest = await mira.mention(channel, "how many fixes?", thread=released.digest)
    assert "2 fixes in acme/core in March 2026" in (await about_the_digest.reply()).plain
