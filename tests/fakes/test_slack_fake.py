"""The Slack fake accepts the good and refuses the bad, as seen from a real Bolt app."""

import asyncio

import aiohttp
import pytest
from aiohttp.test_utils import TestServer
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from tests.fakes.slack import FakeSlack, check_blocks

SCOPES = ["commands", "chat:write", "channels:history", "im:history", "app_mentions:read", "users:read", "files:write"]


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}, **more}


def actions(*elements):
    return {"type": "actions", "elements": list(elements)}


def button(label):
    return {"type": "button", "text": plain(label), "action_id": label.lower()}


def option(label):
    return {"text": plain(label), "value": label.lower()}


def rich(*spans):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": list(spans)}]}


def chart(*categories):
    series = [{"name": "Commits", "data": [{"label": "May", "value": 3}]}]
    bars = {"type": "bar", "series": series, "axis_config": {"categories": list(categories)}}
    return {"type": "data_visualization", "title": "Activity", "chart": bars}


SELECT = {"type": "static_select", "action_id": "period", "options": [option("May"), option("June")]}
CARD = [section("*Ada* &amp; <https://example.com/a|her work>"), actions(button("Edit"), button("Unheard"), SELECT)]
FIELD = {"type": "input", "block_id": "bio", "label": plain("Bio"), "element": SELECT}
FORM = {"type": "modal", "callback_id": "form", "title": plain("Edit"), "submit": plain("Save"), "blocks": [FIELD]}


def tiny_app(slack, client, heard):
    app = AsyncApp(client=client, signing_secret=slack.signing_secret)

    @app.command("/card")
    async def card(ack, respond, command):
        await ack(f"Looking for {command['text']}")
        await respond("A card", blocks=CARD)

    @app.action("period")
    async def period(ack, respond, action, body):
        await ack()
        await respond(f"{action['selected_option']['value']}, message sent: {'message' in body}")

    @app.action("edit")
    async def edit(ack, body):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=FORM)

    @app.view("form")
    async def save(ack, view):
        heard.put_nowait(view["state"]["values"]["bio"]["period"]["selected_option"]["value"])
        await ack()

    @app.event("message")
    @app.event("app_mention")
    async def hear(body, request):
        heard.put_nowait((body["event"]["type"], body["event_id"], request.headers.get("x-slack-retry-num") == ["1"]))

    @app.event("app_home_opened")
    async def home(event):
        await client.views_publish(user_id=event["user"], view={"type": "home", "blocks": CARD})

    return app


@pytest.fixture
async def slack():
    async with FakeSlack(scopes=SCOPES) as slack:
        yield slack


@pytest.fixture
def ada(slack):
    return slack.add_user("ada")


@pytest.fixture
def general(slack, ada):
    return slack.add_channel("general", members=[ada])


@pytest.fixture
def client(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url, retry_handlers=[])


@pytest.fixture(params=["socket", "http"])
async def heard(request, slack, client, monkeypatch):
    """Runs the app, and gives the queue of what its listeners heard."""
    monkeypatch.delenv("SLACK_CLIENT_ID", raising=False)
    heard = asyncio.Queue()
    app = tiny_app(slack, client, heard)
    if request.param == "http":
        async with TestServer(app.web_app()) as server:
            slack.deliver_to(str(server.make_url("/slack/events")))
            yield heard
    else:
        handler = AsyncSocketModeHandler(app, slack.app_token)
        await handler.connect_async()
        yield heard
        await handler.close_async()


async def error_of(call):
    with pytest.raises(SlackApiError) as raised:
        await call
    return raised.value.response["error"]


async def card_for(user, channel):
    turn = await user.command("/card", channel)
    await turn.reply()
    return await turn.reply()


async def test_a_command_is_escaped_and_answered_privately(slack, heard, ada, general):
    turn = await ada.command("/card @ada #general <b> https://example.com", general)
    assert turn.ack["text"] == f"Looking for <@{ada.id}> <#{general.id}|general> &lt;b&gt; <https://example.com>"
    _, card = await turn.reply(), await turn.reply()
    assert (card.visible_to, card.plain) == (ada.id, "Ada & her work\nEdit\nUnheard")
    assert (card.links, card.options) == (["https://example.com/a"], ["May", "June"])
    assert slack.refusals == slack.hazards == []


async def test_a_choice_replaces_the_message(slack, heard, ada, general):
    card = await card_for(ada, general)
    replaced = await (await ada.choose(card, "June")).reply()
    assert (replaced.ts, replaced.plain) == (card.ts, "june, message sent: False")
    assert replaced in slack.messages(general)


async def test_a_trigger_opens_one_modal(slack, heard, client, ada):
    await ada.open_home()
    turn = await ada.click(await slack.wait_for_view(), "Edit")
    form = await turn.modal()
    assert await error_of(client.views_open(trigger_id=turn.trigger_id, view=FORM)) == "exchanged_trigger_id"
    await ada.submit(form, {"bio": "June"})
    assert (heard.get_nowait(), form.closed) == ("june", True)


async def test_a_mention_fires_twice_and_a_retry_repeats_it(heard, ada, general):
    await (await ada.mention(general, "hello")).retry()
    async with asyncio.timeout(5):
        kinds, ids, retried = zip(*[await heard.get() for _ in range(4)], strict=True)
    assert (kinds, retried) == (("message", "app_mention") * 2, (False, False, True, True))
    assert ids[:2] == ids[2:]


async def test_a_click_nobody_listens_for_fails_the_test(slack, heard, ada, general):
    card = await card_for(ada, general)
    slack.ack_seconds = 0.3
    with pytest.raises(AssertionError, match=r"No ack|404"):
        await ada.click(card, "Unheard")


@pytest.mark.parametrize("heard", ["socket"], indirect=True)
@pytest.mark.parametrize("warn", [True, False])
async def test_the_app_is_reached_after_its_socket_drops(slack, heard, ada, general, warn):
    await slack.connected()
    await slack.drop_sockets(warn)
    assert (await card_for(ada, general)).buttons == ["Edit", "Unheard"]


async def test_a_response_url_wears_out(slack, heard, ada, general):
    turn = await ada.command("/card", general)
    await slack.wait_for(lambda message: message.buttons)
    hook = AsyncWebhookClient(turn.response_url)
    answers = [await hook.send(text="x", blocks=[section("")])] + [await hook.send(text="x") for _ in range(4)]
    assert [answer.body for answer in answers] == ["invalid_blocks", "ok", "ok", "ok", "used_url"]
    slack.advance(30 * 60)
    late = await hook.send(text="x")
    assert (late.status_code, late.body) == (404, "expired_url")


async def test_tokens_scopes_and_membership_are_checked(slack, client, general):
    assert await error_of(client.auth_test(token="xoxb-wrong")) == "invalid_auth"
    assert await error_of(client.conversations_info(channel=general.id)) == "missing_scope"
    for change, error in [
        ("bot_is_member", "not_in_channel"),
        ("archived", "is_archived"),
        ("private", "channel_not_found"),
    ]:
        setattr(general, change, not getattr(general, change))
        assert await error_of(client.chat_postMessage(channel=general.id, text="x")) == error
    assert slack.scopes_used == {"channels:read", "chat:write"}


@pytest.mark.filterwarnings("ignore:The top-level `text`")
async def test_refusals_and_hazards_are_recorded(slack, client, general):
    def post(text, *blocks):
        return client.chat_postMessage(channel=general.id, text=text, blocks=list(blocks))

    slack.refuse_charts = True
    assert await error_of(post("x", chart("May"))) == "invalid_blocks"
    await error_of(post("x", *[section("x" * 3000)] * 4))
    await error_of(post(" ", section("x")))
    assert [refusal.error for refusal in slack.refusals] == ["msg_blocks_too_long", "no_text"]
    await post("<!here>", {"type": "section", "text": {"type": "mrkdwn", "text": "@here"}}, section("&lt;!here&gt;"))
    assert len(slack.hazards) == 2


async def test_a_post_outlives_a_lost_connection_and_is_found_by_paging(slack, client, general):
    metadata = {"event_type": "digest", "event_payload": {"month": "May"}}
    for moment in ("before", "after"):
        slack.fail("chat.postMessage", lose_connection=moment)
        with pytest.raises(aiohttp.ClientError):
            await client.chat_postMessage(channel=general.id, text=moment, metadata=metadata)
    for _ in range(2):
        await client.chat_postMessage(channel=general.id, text="later")
    history = await client.conversations_history(channel=general.id, include_all_metadata=True)
    pages = [[(message["text"], message.get("metadata")) for message in page["messages"]] async for page in history]
    assert pages == [[("later", None)] * 2, [("after", metadata)]]


async def test_a_method_can_fail_and_stall(slack, client, ada):
    slack.fail("users.info", status=429, retry_after=7)
    with pytest.raises(SlackApiError) as raised:
        await client.users_info(user=ada.id)
    assert (raised.value.response.status_code, raised.value.response.headers["Retry-After"]) == (429, "7")
    with slack.hold("users.info") as gate:
        call = asyncio.create_task(client.users_info(user=ada.id))
        await gate.reached()
        assert not call.done()
    assert (await call)["user"]["name"] == "ada"


async def test_only_lasting_messages_can_be_edited_or_threaded(slack, client, ada, general):
    root = (await client.chat_postMessage(channel=general.id, text="root"))["ts"]
    reply = (await client.chat_postMessage(channel=general.id, text="reply", thread_ts=root))["ts"]
    aside = (await client.chat_postEphemeral(channel=general.id, user=ada.id, text="aside"))["message_ts"]
    await client.chat_update(channel=general.id, ts=reply, text="edited")
    assert await error_of(client.chat_update(channel=general.id, ts=aside, text="x")) == "message_not_found"
    assert await error_of(client.chat_postMessage(channel=general.id, text="x", thread_ts=aside)) == "invalid_thread_ts"
    thread = await client.conversations_replies(channel=general.id, ts=root)
    assert [message["text"] for message in thread["messages"]] == ["root", "edited"]


async def test_guests_and_outsiders_can_be_found(slack, client, general):
    slack.scopes |= {"channels:read", "users:read.email"}
    guest, outsider = slack.add_user("gus", guest=True, email="gus@example.com"), slack.add_user("oz", external=True)
    general.members += [guest, outsider]
    pages = await client.conversations_members(channel=general.id)
    assert [member async for page in pages for member in page["members"]][-2:] == [guest.id, outsider.id]
    assert (await client.users_lookupByEmail(email="gus@example.com"))["user"]["is_restricted"]
    assert (await client.users_info(user=outsider.id))["user"]["team_id"] != slack.team_id
    with pytest.raises(AssertionError, match="another workspace"):
        await outsider.command("/card", general)


async def test_the_agent_pane_and_the_block_checker_answer(slack, client, ada):
    slack.scopes |= {"im:write", "assistant:write"}
    dm = (await client.conversations_open(users=[ada.id]))["channel"]["id"]
    await client.assistant_threads_setSuggestedPrompts(channel_id=dm, prompts=[{"title": "Me", "message": "Me?"}])
    await client.agents_sessions_setStatus(channel_id=dm, status="processing")
    await client.blocks_validate(blocks=CARD)
    assert await error_of(client.blocks_validate(blocks=[section("")])) == "invalid_blocks"


async def test_a_file_is_uploaded(slack, client, general):
    await client.files_upload_v2(channel=general.id, filename="a.md", title="Ada", content="# Ada")
    assert [(f.name, f.title, f.bytes, f.channel) for f in slack.files] == [("a.md", "Ada", b"# Ada", general.id)]


def test_good_blocks_pass():
    assert check_blocks([*CARD, chart("May"), rich({"type": "link", "url": "https://example.com"})]) == []


@pytest.mark.parametrize(
    ("blocks", "surface", "problem"),
    [
        ([{"type": "divider"}] * 51, "message", "length 51"),
        ([{"type": "banner"}], "message", "unsupported type"),
        ([section("x", colour="red")], "message", "unknown key"),
        ([section("x" * 3001)], "home", "length 3001"),
        ([section("x", block_id="a")] * 2, "message", "block_id 'a'"),
        ([actions(button("A"), button("A"))], "message", "action_id 'a'"),
        ([actions(SELECT | {"initial_option": option("July")})], "message", "initial_option"),
        ([rich({"type": "text", "text": ""})], "message", "length 0"),
        ([chart("May", "June")], "message", "every category"),
        ([chart("May")] * 3, "message", "more than 2"),
        ([chart("May")], "modal", "cannot hold"),
    ],
)
def test_bad_blocks_are_explained(blocks, surface, problem):
    [found] = check_blocks(blocks, surface)
    assert problem in found
