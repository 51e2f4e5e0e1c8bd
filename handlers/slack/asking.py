"""The ways in which a question reaches the bot: a message, a mention, the slash command, a button, the modal."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, replace

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.errors import CommitcardError
from bot.questions.memory import decode_memory
from bot.services.questions.asking import LONGEST_QUESTION
from handlers.commands.grammar import parse_command
from handlers.commands.questions import Ask, AskAbout
from handlers.slack.api import Installation, call
from handlers.slack.conversing import Conversing, Said
from handlers.slack.markup import as_typed
from handlers.slack.outbox import Origin
from handlers.slack.payloads import ANY_CLICK, Payload, clicked, origin_of_click, origin_of_command

_MODAL = "ask"
_FIELD = "question"
# Every other subtype is an edit, a deletion, a join or a bot.
_SPOKEN = (None, "thread_broadcast", "file_share")


def listen_for_questions(app: AsyncApp, installation: Installation, conversing: Conversing) -> None:
    """Comes before the listeners that take any command and any click, as Bolt runs the first that matches."""

    # A mention arrives as both events, and whichever is first claims the answer.
    @app.event("app_mention")
    @app.event("message")
    async def on_message(event: Payload) -> None:
        if said := _said(event, installation.bot_user_id):
            await conversing.hear(said)

    @app.command(re.compile(".*"), matchers=[_is_a_question])
    async def on_command(ack: AsyncAck, command: Payload) -> None:
        await ack()
        if question := _typed(command):
            origin = origin_of_command(command)
            await conversing.answer_privately(origin, question)

    @app.action(ANY_CLICK, matchers=[_is_about_a_question])
    async def on_click(ack: AsyncAck, body: Payload, action: Payload) -> None:
        await ack()
        origin = replace(origin_of_click(body), replaceable=False)
        match clicked(action), body.get("message", {}).get("thread_ts"):
            case AskAbout(memory), _:
                await call(app.client.views_open(trigger_id=body["trigger_id"], view=_modal(origin, memory)))
            case Ask(question, memory), str(thread) if origin.channel:
                where = (origin.user, origin.channel, action["action_ts"], thread)
                is_direct = origin.channel.startswith("D")
                await conversing.hear(
                    Said(*where, question, is_direct, names_the_bot=True, memory=decode_memory(memory))
                )
            case Ask() as command, _:
                await conversing.answer_privately(origin, command)

    @app.view(_MODAL)
    async def on_submit(ack: AsyncAck, view: Payload) -> None:
        await ack()
        kept = json.loads(view["private_metadata"])
        question = view["state"]["values"][_FIELD][_FIELD]["value"] or ""
        await conversing.answer_privately(Origin(**kept["origin"]), Ask(question, kept["memory"]))


def _said(event: Payload, bot_user_id: str) -> Said | None:
    if event.get("bot_id") or event.get("subtype") not in _SPOKEN or event.get("edited") or not event.get("user"):
        return None
    text, mention = as_typed(event.get("text", "")), f"<@{bot_user_id}>"
    is_direct = event.get("channel_type") == "im" or event["channel"].startswith("D")
    if not (is_direct or mention in text or event.get("thread_ts")):
        return None
    return Said(
        user=event["user"],
        channel=event["channel"],
        ts=event["ts"],
        thread=event.get("thread_ts") or event["ts"],
        text=text.replace(mention, " ").strip() or "help",
        is_direct=is_direct,
        names_the_bot=mention in text,
        is_under_the_bot=event.get("parent_user_id") == bot_user_id,
    )


def _typed(command: Payload) -> Ask | None:
    with suppress(CommitcardError):
        if isinstance(parsed := parse_command(as_typed(command.get("text", ""))), Ask):
            return parsed
    return None


async def _is_a_question(command: Payload) -> bool:
    return _typed(command) is not None


async def _is_about_a_question(action: Payload) -> bool:
    return isinstance(clicked(action), Ask | AskAbout)


def _modal(origin: Origin, memory: str) -> Payload:
    def text(words: str) -> Payload:
        return {"type": "plain_text", "text": words}

    field = {"type": "plain_text_input", "action_id": _FIELD, "max_length": LONGEST_QUESTION, "focus_on_load": True}
    return {
        "type": "modal",
        "callback_id": _MODAL,
        "private_metadata": json.dumps({"origin": asdict(origin), "memory": memory}),
        "title": text("Ask Commitcard"),
        "submit": text("Ask"),
        "blocks": [
            {
                "type": "input",
                "block_id": _FIELD,
                "label": text("Your question"),
                "hint": text("Only you will see the answer."),
                "element": field | {"placeholder": text("Which bugs did they fix?")},
            }
        ],
    }
