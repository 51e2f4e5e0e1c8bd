"""Telling machines from people."""

from collections.abc import Collection

from bot.analysis.identity.ai import ai_tool
from bot.analysis.identity.names import split_words
from bot.analysis.identity.patterns import is_listed
from bot.records import Alias, Signature
from config.vocabulary.bots import BOT_ADDRESSES, BOT_NAMES, BOT_WORDS, JOB_WORDS, SERVICE_WORDS
from config.vocabulary.names import GIVEN_NAMES


def is_automation(signature: Signature, extra_bots: Collection[str] = ()) -> bool:
    """Whether a bot or an AI tool signs like this. `extra_bots` holds more names, logins or addresses."""
    address = signature.email.lower()
    return (
        "[bot]@" in address
        or address in BOT_ADDRESSES
        or _is_machine_name(signature.name)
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
    words = split_words(name.lower())
    if not words:
        return False
    if "".join(words) in BOT_NAMES:
        return True
    if words[-1] in BOT_WORDS or name.endswith("Bot"):
        return not _is_family_name(name, words)
    if SERVICE_WORDS.isdisjoint(words):
        return False
    initialism = "CI" in name.split() and not name.isupper()
    suffix = words[-1] == "ci" and " " not in name and "." not in name
    return initialism or suffix or SERVICE_WORDS.issuperset(words) or not JOB_WORDS.isdisjoint(words)


def _is_family_name(name: str, words: list[str]) -> bool:
    """Some people are called Bot: Anna Bot, Yann Le Bot."""
    return " " in name and len(words) > 1 and (words[0] in GIVEN_NAMES or words[-2] in {"de", "le"})
