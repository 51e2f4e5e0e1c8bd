"""A conversation's memory as text, for a table or a button."""

from contextlib import suppress
from functools import cache

from pydantic import TypeAdapter, ValidationError

from bot.questions.query import ConversationState


def encode_state(memory: ConversationState) -> str:
    return _codec().dump_json(memory, exclude_defaults=True).decode()


def decode_state(text: str) -> ConversationState:
    """What cannot be read is forgotten."""
    with suppress(ValidationError):
        return _codec().validate_json(text)
    return ConversationState()


@cache
def _codec() -> TypeAdapter[ConversationState]:
    return TypeAdapter(ConversationState)
