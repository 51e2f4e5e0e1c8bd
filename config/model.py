"""Reads COMMITCARD_MODEL and COMMITCARD_MODEL_URL."""

from enum import StrEnum
from typing import NamedTuple


class Protocol(StrEnum):
    OPENAI = "openai"
    ANTHROPIC = "anthropic"


_HOSTED = {Protocol.OPENAI: "https://api.openai.com/v1", Protocol.ANTHROPIC: "https://api.anthropic.com"}


class ModelAddress(NamedTuple):
    protocol: Protocol
    name: str
    url: str


def model_address(model: str, url: str | None) -> ModelAddress:
    """A name may hold colons of its own, as `qwen3:8b` does."""
    prefix, _, name = model.partition(":")
    if prefix.lower() not in _HOSTED:
        prefix, name = Protocol.OPENAI, model if url else ""
    if not name:
        raise ValueError("it must be openai:NAME or anthropic:NAME, or a name with COMMITCARD_MODEL_URL set")
    protocol = Protocol(prefix.lower())
    if url and protocol is Protocol.ANTHROPIC:
        url = url.removesuffix("/v1")  # that SDK adds it
    return ModelAddress(protocol, name, url or _HOSTED[protocol])
