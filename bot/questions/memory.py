"""A conversation's memory as text, for a table or a button."""

from contextlib import suppress
from functools import cache

from pydantic import TypeAdapter, ValidationError

from bot.questions.query import Memory


def encode_memory(memory: Memory) -> str:
    return _codec().dump_json(memory, exclude_defaults=True).decode()


def decode_memory(text: str) -> Memory:
    """What cannot be read is forgotten."""
    with suppress(ValidationError):
        return _codec().validate_json(text)
    return Memory()


@cache
def _codec() -> TypeAdapter[Memory]:
    return TypeAdapter(Memory)
