"""Telling machines from people."""

import re
from collections.abc import Collection

from bot.analysis.identity.ai import ai_tool
from bot.analysis.identity.patterns import is_listed
from bot.records import Alias, Signature
from config.vocabulary.bots import BOT_ADDRESSES, BOT_NAMES, BOT_WORDS, JOB_WORDS, SERVICE_WORDS

_WORD = re.compile(r"[^\W_]+")


def is_automation(signature: Signature, extra_bots: Collection[str] = ()) -> bool:
    """Whether a bot or an AI tool signs like this. `extra_bots` holds more names, logins or addresses."""
    address = signature.email.lower()
    return (
        "[bot]@" in address
        or address in BOT_ADDRESSES
        or _is_machine_name(signature.name.lower())
        or ai_tool(signature) is not None
        or (bool(extra_bots) and is_listed(signature, extra_bots))
    )


def is_bot(alias: Alias, extra_bots: Collection[str] = ()) -> bool:
    """Like `is_automation`, with the login that GitHub reported as further evidence."""
    if is_automation(Signature(alias.name, alias.email), extra_bots):
        return True
    if not alias.login:
        return False
    return alias.login.endswith("[bot]") or (bool(extra_bots) and is_listed(Signature(alias.login, ""), extra_bots))


def _is_machine_name(name: str) -> bool:
    words = _WORD.findall(name)
    if not words:
        return False
    if words[-1] in BOT_WORDS or "".join(words) in BOT_NAMES:
        return True
    if SERVICE_WORDS.isdisjoint(words):
        return False
    return " " not in name or not JOB_WORDS.isdisjoint(words)
