"""Opens the Home tab, and the forms that stand in for typing there."""

from slack_bolt.async_app import AsyncAck, AsyncApp

from handlers.commands.grammar import LONGEST_COMMAND, parse_command
from handlers.commands.home import Home, Prompt, Question
from handlers.slack.api import call
from handlers.slack.desk import Desk
from handlers.slack.outbox import Origin
from handlers.slack.payloads import ANY_CLICK, Payload, clicked

_MODAL = "prompt"
_FIELD = "answer"
_TYPED: Payload = {"type": "plain_text_input", "max_length": LONGEST_COMMAND - 20, "focus_on_load": True}
_CHANNEL: Payload = {"type": "conversations_select", "filter": {"include": ["public", "private"]}}
_FORMS = {
    Question.LINK: ("Link your login", "Your GitHub login, or your name in commits", _TYPED),
    Question.TRACK: ("Track a repository", "owner/name, an organisation, or a pattern such as acme/api-*", _TYPED),
    Question.DIGEST: ("Send a monthly digest", "A channel that I have been invited to", _CHANNEL),
}


def listen_at_home(app: AsyncApp, desk: Desk) -> None:
    """Comes before the listener that takes any click, as Bolt runs the first that matches."""

    @app.event("app_home_opened")
    async def on_open(event: Payload) -> None:
        if event.get("tab") == "home":
            await desk.handle(Origin.home_of(event["user"]), Home, recheck=True)

    @app.action(ANY_CLICK, matchers=[_is_a_prompt])
    async def on_prompt(ack: AsyncAck, body: Payload, action: Payload) -> None:
        await ack()
        if isinstance(prompt := clicked(action), Prompt):
            await call(app.client.views_open(trigger_id=body["trigger_id"], view=_modal(prompt.question)))

    @app.view(_MODAL)
    async def on_submit(ack: AsyncAck, body: Payload, view: Payload) -> None:
        await ack()
        answer = view["state"]["values"][_FIELD][_FIELD]
        channel = answer.get("selected_conversation")
        typed = "digest subscribe" if channel else f"{view['private_metadata']} {answer.get('value') or ''}"
        await desk.handle(Origin.home_of(body["user"]["id"], channel), lambda: parse_command(typed), recheck=True)


async def _is_a_prompt(action: Payload) -> bool:
    return isinstance(clicked(action), Prompt)


def _modal(question: Question) -> Payload:
    title, label, field = _FORMS[question]
    return {
        "type": "modal",
        "callback_id": _MODAL,
        "private_metadata": question.value,
        "title": {"type": "plain_text", "text": title},
        "submit": {"type": "plain_text", "text": "Done"},
        "blocks": [
            {
                "type": "input",
                "block_id": _FIELD,
                "label": {"type": "plain_text", "text": label},
                "element": field | {"action_id": _FIELD},
            }
        ],
    }
