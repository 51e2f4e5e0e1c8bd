"""The modals that stand in for typing: one for a question, and the Home tab's forms."""

import json
from dataclasses import asdict, replace

from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.services.questions.service import MAX_QUESTION_LENGTH
from handlers.commands.parser import MAX_COMMAND_LENGTH, parse_command
from handlers.commands.types import Ask, Command, HomeForm, Subscribe
from handlers.slack.payloads import Payload
from handlers.slack.sender import ReplyTarget

# Modals that are open during an upgrade come back with these ids.
QUESTION_MODAL, FORM_MODAL = "ask", "prompt"
_QUESTION_FIELD, _FORM_FIELD = "question", "answer"
_TYPED: Payload = {"type": "plain_text_input", "max_length": MAX_COMMAND_LENGTH - 20, "focus_on_load": True}
_CHANNEL: Payload = {"type": "conversations_select", "filter": {"include": ["public", "private"]}}
_FORMS = {
    HomeForm.LINK: ("Link your login", "Your GitHub login, or your name in commits", _TYPED),
    HomeForm.TRACK: ("Track a repository", "owner/name, an organisation, or a pattern such as acme/api-*", _TYPED),
    HomeForm.DIGEST: ("Send a monthly digest", "A channel that I have been invited to", _CHANNEL),
}


def question_modal(target: ReplyTarget, state: ConversationState) -> Payload:
    field = _TYPED | {"max_length": MAX_QUESTION_LENGTH, "placeholder": _text("Which bugs did they fix?")}
    block = _input(_QUESTION_FIELD, "Your question", field) | {"hint": _text("Only you will see the answer.")}
    metadata = json.dumps({"origin": asdict(replace(target, replaceable=False)), "memory": encode_state(state)})
    return _modal(QUESTION_MODAL, metadata, "Ask Commitcard", "Ask", block)


def submitted_question(view: Payload) -> tuple[ReplyTarget, Command]:
    metadata = json.loads(view["private_metadata"])
    question = view["state"]["values"][_QUESTION_FIELD][_QUESTION_FIELD]["value"] or ""
    return ReplyTarget(**metadata["origin"]), Ask(question, decode_state(metadata["memory"]))


def form_modal(form: HomeForm) -> Payload:
    title, label, field = _FORMS[form]
    return _modal(FORM_MODAL, form.value, title, "Done", _input(_FORM_FIELD, label, field))


def submitted_form(user: str, view: Payload) -> tuple[ReplyTarget, Command]:
    answer = view["state"]["values"][_FORM_FIELD][_FORM_FIELD]
    if channel := answer.get("selected_conversation"):
        return ReplyTarget.home_of(user, channel), Subscribe()
    return ReplyTarget.home_of(user), parse_command(f"{view['private_metadata']} {answer.get('value') or ''}")


def _modal(callback_id: str, metadata: str, title: str, submit: str, block: Payload) -> Payload:
    names = {"callback_id": callback_id, "private_metadata": metadata, "title": _text(title), "submit": _text(submit)}
    return {"type": "modal", **names, "blocks": [block]}


def _input(name: str, label: str, field: Payload) -> Payload:
    return {"type": "input", "block_id": name, "label": _text(label), "element": field | {"action_id": name}}


def _text(words: str) -> Payload:
    return {"type": "plain_text", "text": words}
