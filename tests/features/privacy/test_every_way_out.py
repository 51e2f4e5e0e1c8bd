"""A private or restricted repository and a hidden person leave no trace, whatever one sends."""

import json
import re

import pytest
from mcp import Client

from bot.access import OPERATOR, PUBLIC
from handlers.commands.types import (
    AddToTeam,
    Ask,
    ConfirmLink,
    CorrectCommit,
    Erase,
    Export,
    ExportGroup,
    Hide,
    Link,
    ListRestrictions,
    ListSubscriptions,
    Merge,
    PostNow,
    PreviewDigest,
    ReportSync,
    Share,
    ShareGroup,
    ShowCorrections,
    ShowFeedback,
    ShowGroup,
    ShowLog,
    ShowProfile,
    ShowTeam,
    ShowUnlinked,
    Split,
    Status,
    Track,
    Untrack,
    View,
)
from handlers.mcp import build_server
from tests.fakes.history import ADA, BORIS, code, git
from tests.fakes.model import Call, FakeModel
from tests.steps import ask, click, click_forged, shared, thread_is_known

HIDDEN = "Hildegard Vantongeren <hildegard@acme.test>"
INSIDER = "Quentin Zabriskie <quentin@acme.test>"
TRACES = re.compile("hildegard|vantongeren|quentin|zabriskie|skunkworks|nightjar|whisper", re.IGNORECASE)
COMMANDS = (
    *("ada lindqvist", "ada lindqvist 2026-06", "boris okafor", "status", "help", "me", "team list", "log"),
    *("hildegart vantongerem", "quentim zabriskey", "digest preview", "digest preview acme/*", "digest list"),
    *("ask who knows src/pages.py?", "ask who does ada lindqvist work with?", "ask what happened in june 2026?"),
    *("review ada lindqvist", "review boris okafor 2026", "review quentim zabriskey"),
    *("ada lindqvist v1.0", "digest preview v1.0", "ask what happened in v1.0?", "digest preview v2.0"),
    *("ask how many people contributed?", "ask how many commits did ada lindqvist make?", "ask who is new in 2026?"),
    *("ask who added the engine?", "ask why was the mode added?", "ask who knows tuning?", "ask what is #7?"),
    *("ask which release has paging?", "ask who added the engene?", "ask what landed since v1.0?"),
    *("acme/core", "acme/* june", "acme/core:src", "review acme/*", "platform", "review platform", "team platform"),
    *("skunkwork", "ask who added the engine in acme/core:src?", "digest preview platform", "feedback", "link list"),
)


@pytest.fixture
async def plant(history, sync, services):
    """Fills the store with one public repository and, on request, the two secrets."""
    core = history()
    june = "2026-06-10T12:00Z"
    core.commit("feat: add paging", {"src/pages.py": code(9)}, at=june)
    core.commit(f"fix: stop paging at the end\n\nCo-authored-by: {ADA}", {"src/pages.py": code(12)}, by=BORIS, at=june)
    core.commit(f"feat: add sorting\n\nCo-authored-by: {HIDDEN}", {"src/sorting.py": code(4, "key")}, at=june)
    git(core.path, "tag", "v1.0", "main")
    await sync(core, public=True)
    await services.teams.add(OPERATOR, "platform", ["Ada Lindqvist", "hildegard@acme.test"])
    await services.privacy.hide(OPERATOR, "hildegard@acme.test")

    async def plant():
        core.commit("feat: add whisper mode (#7)", {"src/pages.py": code(12) + "x = 1\n"}, by=HIDDEN, at=june)
        await sync(core)
        secret = history("skunkworks")
        secret.commit(
            f"feat: add the nightjar engine\n\nCo-authored-by: {INSIDER}", {"src/pages.py": code(70)}, at=june
        )
        secret.sha = secret.commit("fix: tune nightjar", by=INSIDER, at=june)
        for tag in ("v1.0", "v2.0"):
            git(secret.path, "tag", tag, "main")
        await sync(secret, "acme/skunkworks")
        return secret

    return plant


def said(message):
    """Everything in it that could differ, the values of its buttons included, but for the time of its question."""
    return re.sub(r'"answer:[\d.]+"', '"answer"', json.dumps([message.text, message.blocks]))


async def everything_private(slack, user, channel):
    """Every reply to a user who types each command and clicks through a card."""
    replies = [await ask(user, words, channel) for words in COMMANDS]
    for label in ("Full history", "Why these numbers", "Quality"):
        replies.append(await click(user, await ask(user, "ada lindqvist", channel), label))
    exportable = ("ada lindqvist", "review ada lindqvist", "digest preview 2026-06", "acme/*", "review acme/*")
    for words in exportable:
        await click(user, await ask(user, words, channel), "Export")
    answer = await (await user.dm("what did ada lindqvist do?")).reply()
    return [*map(said, replies), said(answer), *(file.bytes.decode() for file in slack.files[-len(exportable) :])]


async def everything_posted(services, member, outsider, channel):
    """What a member can put before a shared channel, and what an outsider gets by clicking on it."""
    card = await shared(member, await ask(member, "ada lindqvist", channel))
    replies = [await click(outsider, card, label) for label in ("Full history", "Review", "Why these numbers")]
    for words in ("digest preview 2026-06", "platform june", "acme/* june"):
        replies.append(await shared(member, await ask(member, words, channel)))
    await thread_is_known(services, card)
    for user, question in ((member, "who knows src/pages.py?"), (outsider, "how many commits did they make?")):
        replies.append(await (await user.mention(channel, question, thread=card.ts)).reply())
    return [said(each) for each in (card, *replies)]


async def test_guests_outsiders_and_shared_channels_see_exactly_what_they_would_without_the_secrets(plant, bot, slack):
    member, guest, outsider = (
        slack.add_user("mira"),
        slack.add_user("gus", guest=True),
        slack.add_user("oz", external=True),
    )
    partners = slack.add_channel("partners", [member, guest, outsider], shared=True)

    async def walk():
        warmed = await everything_private(slack, member, partners)
        return warmed, [
            *await everything_private(slack, guest, partners),
            *await everything_posted(bot, member, outsider, partners),
        ]

    _, without_secrets = await walk()
    await plant()
    to_the_member, with_secrets = await walk()

    assert "nightjar" in "".join(to_the_member)
    assert not re.search("Hildegard|Vantongeren|whisper", "".join(to_the_member))
    assert with_secrets == without_secrets
    typed = re.compile("hildegart vantongerem|quentim zabriskey")
    assert not TRACES.search(typed.sub("", "".join(with_secrets)))


async def test_members_outside_its_group_see_exactly_what_they_would_without_a_restricted_repository(plant, bot, slack):
    insider, admin = slack.add_user("mira"), slack.add_user("olga", admin=True)
    channel = slack.add_channel("team", [insider, admin], private=True)
    slack.add_group("lab", [insider])
    await ask(admin, "restrict acme/sk* @lab")

    async def walk():
        posted = await everything_posted(bot, insider, admin, channel)
        private = await everything_private(slack, admin, channel)
        del private[COMMANDS.index("log")]  # which tells admins what was tracked, by name
        return [*posted, *private]

    without_secrets = await walk()
    await plant()
    assert "nightjar" in (await ask(insider, "ada lindqvist")).plain
    assert await walk() == without_secrets


async def test_a_posted_digest_and_the_home_tab_hold_no_trace(plant, bot, slack, clock):
    await plant()
    member, guest = slack.add_user("mira"), slack.add_user("gus", guest=True)
    channel = slack.add_channel("team", [member])
    clock.set("2026-06-20T12:00Z")
    await ask(member, "digest subscribe", channel)
    channel.shared = True
    clock.set("2026-07-01T09:30Z")
    bot.work_is_due.set()
    await slack.wait_for(lambda message: message.thread_ts and "Boris Okafor" in message.plain)
    await guest.open_home()
    home = await slack.wait_for_view(lambda view: view.type == "home")
    digest, *thread = [message for message in slack.messages(channel) if not message.visible_to]
    assert "3 commits" in digest.plain
    assert not TRACES.search("".join([*map(said, (digest, *thread)), json.dumps(home.payload)]))


async def test_a_forged_button_gives_no_more_than_its_sender_may_see_or_do(plant, bot, slack, services, exported):
    secret = await plant()
    insider, hidden, ada = [
        (await services.privacy.permission(OPERATOR, who, "see")).person.id
        for who in ("quentin@acme.test", "hildegard@acme.test", "ada@acme.test")
    ]
    guest = slack.add_user("gus", guest=True)
    channel = slack.add_channel("team", [guest])
    forged = [
        *(ShowProfile(person, view=view) for person in (insider, hidden, ada) for view in View),
        *(kind(person) for person in (insider, hidden) for kind in (Export, Share, ShowCorrections)),
        *(
            Status(),
            ReportSync(2),
            ShowLog(),
            ShowTeam("any"),
            PreviewDigest("", 1),
            Export(insider, view=View.REVIEW),
            Ask(f"what did person:{insider} do?"),
        ),
        *(Track("acme/new"), Untrack("acme/core"), AddToTeam("any", "Ada Lindqvist"), Link(f"person:{insider}")),
        *(
            Hide(f"person:{ada}"),
            Erase(f"person:{ada}", confirmed=True),
            Split(ada, ada),
            Merge(f"person:{ada}", "Boris Okafor"),
        ),
        CorrectCommit(secret.sha, kind="docs"),
        *(kind(scope, None) for kind in (ShowGroup, ShareGroup, ExportGroup) for scope in ("acme/s*", "team:platform")),
        *(ListRestrictions(), ShowFeedback(), ShowUnlinked()),
        *(ConfirmLink(guest.id, ada), PostNow(""), ListSubscriptions(everywhere=True)),
    ]
    before = await exported()
    card = await ask(guest, "ada lindqvist", channel)
    for command in forged:
        reply = await click_forged(guest, card, command.encode())
        assert not TRACES.search(said(reply)), command
    assert await exported() == before
    assert slack.files == []


TOOL_CALLS = (
    ("overview", {}),
    *(("profile", {"who": who}) for who in ("ada lindqvist", "hildegart", "quentim", "person:3", "person:4")),
    *(("digest", {"scope": scope, "period": "2026-06"}) for scope in ("", "acme/*", "platform", "acme/sk*")),
    *(("search", {"text": text}) for text in ("", "engine", "mode", "src/pages.py")),
    *(("count", {"by": "repository"}), ("count", {"period": "v2.0"}), ("experts", {"topic": "src/pages.py"})),
    *(("change", {"ref": "#7"}), ("search", {"only": "unreleased", "order": "newest"})),
)


async def everything_over_mcp(services, audience):
    async with Client(build_server(services.tools_for(audience))) as client:
        results = [await client.call_tool(*call) for call in TOOL_CALLS]
        [sorting] = (await client.call_tool("search", {"text": "sorting"})).structured_content["changes"]
        results.append(await client.call_tool("change", {"ref": sorting["id"]}))
    return [part.text for result in results for part in result.content]


async def test_mcp_shows_no_hidden_person_and_in_public_no_private_repository(plant, services):
    without_secrets = await everything_over_mcp(services, PUBLIC)
    await plant()
    assert await everything_over_mcp(services, PUBLIC) == without_secrets
    to_the_operator = "".join(await everything_over_mcp(services, OPERATOR.audience))
    assert "nightjar" in to_the_operator
    assert not re.search("Hildegard|Vantongeren|whisper|@acme.test", to_the_operator)


async def test_a_model_that_answers_a_guest_is_shown_no_secret(plant, serving, slack):
    await plant()
    guest, calls = slack.add_user("gus", guest=True), list(TOOL_CALLS)
    async with FakeModel() as model, serving(**model.settings()):
        model.answer = lambda asked: Call(*calls.pop()) if calls and asked.tools else "Nothing."
        while calls:
            await (await guest.dm("was gibt es sonst noch?")).reply()
    shown = json.dumps([asked.body for asked in model.asked])
    assert "Add paging" in shown and not TRACES.search(shown)
