"""Recognise bots, AI tools, and the marks that AI tools leave on commits."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from bot.analysis.identity.emails import is_machine, is_placeholder, parse_noreply
from bot.analysis.identity.names import letters_of, name_tokens
from bot.records import Alias, Anonymous, Signature
from config.vocabulary.ai import AI_ADDRESSES, AI_LOGINS, AI_PRODUCTS, AI_TRAILERS
from config.vocabulary.bots import (
    BOT_ADDRESSES,
    BOT_NAMES,
    BOT_WORDS,
    CI_ACCOUNTS,
    JOB_WORDS,
    SERVICE_WORDS,
    STAND_IN_NAMES,
    STAND_IN_WORDS,
)
from config.vocabulary.mail import TEAM_MAILBOXES
from config.vocabulary.names import GIVEN_NAMES

# A declaration opens its line, after any bullet or emoji. A capital or a colon tells it from wrapped prose.
_DECLARATION = re.compile(
    r"\n[^\w\n]{0,12}((?i:[a-z]+(?:-[a-z]+){1,2}(?=:))|(?:Generated|Made|Assisted) (?:with|by|using)\b):?"
    r"(.{0,200})"
)
_CREDIT = re.compile(r"(?:(?:ai-)?assisted|co-developed|generated|made)[- ](?:by|with|using)")
_CO_AUTHOR_KEYS = frozenset({"co-authored-by", "coauthored-by"})
_SIGNED = re.compile(r"([^<>]*)<([^<>]*@[^<>]*)>")
# A product may be followed by a model or a version, but not by a family name: Claude Opus, not Claude Monet.
_PRODUCT = re.compile(
    rf"\W*(?:(?:anthropic|github|google|openai)\W+)?({'|'.join(AI_PRODUCTS)})"
    r"(?![a-z])(?! (?!(?:agent|ai|and|cli|code|codex|flash|haiku|ide|opus|pro|sonnet|via)\b|\w+[ -]?\d)[a-z])",
    re.IGNORECASE,
)


def is_automation(signature: Signature, extra_bots: Collection[str] = ()) -> bool:
    """Whether a bot or an AI tool signs like this. `extra_bots` holds more names, logins or addresses."""
    address = signature.email.lower()
    return (
        "[bot]@" in address
        or address in BOT_ADDRESSES
        or _is_machine_name(signature.name)
        or anonymous_kind(signature) is not None
        or (letters_of(signature.name.lower()) in CI_ACCOUNTS and is_machine(address.rpartition("@")[2]))
        or (bool(extra_bots) and is_listed(signature, extra_bots))
    )


def anonymous_kind(signature: Signature, ai_tools: Collection[str] = ()) -> Anonymous | None:
    """Tell whether a signature stands for real work by nobody that can be named: a coding agent's or an exporter's."""
    if ai_tool(signature, ai_tools):
        return Anonymous.AGENT
    words, address = name_tokens(signature.name.lower()), signature.email.lower()
    is_group = (
        len(words) > 1
        and words[-1] in STAND_IN_WORDS
        and (
            is_placeholder(address)
            or not (TEAM_MAILBOXES | {words[0]}).isdisjoint(name_tokens(address.partition("@")[0]))
        )
    )
    return Anonymous.STAND_IN if is_group or "".join(words) in STAND_IN_NAMES else None


def person_behind_agent(
    author: Signature, co_authors: Iterable[Signature], ai_tools: Collection[str], bots: Collection[str]
) -> Signature | None:
    """Return the first human co-author of a commit that a coding agent signed, whose work it then is."""
    if not ai_tool(author, ai_tools):
        return None
    return next((each for each in co_authors if not is_automation(each, (*bots, *ai_tools))), None)


def is_bot(alias: Alias, extra_bots: Collection[str] = ()) -> bool:
    """Whether an alias is a bot, by its signature or by the login that GitHub reported."""
    if is_automation(Signature(alias.name, alias.email), extra_bots):
        return True
    if not alias.login:
        return False
    return alias.login.endswith("[bot]") or (bool(extra_bots) and is_listed(Signature(alias.login, ""), extra_bots))


def _is_machine_name(name: str) -> bool:
    words = name_tokens(name.lower())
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
    """Whether "Bot" is a family name here: Anna Bot, Yann Le Bot."""
    return " " in name and len(words) > 1 and (words[0] in GIVEN_NAMES or words[-2] in {"de", "le"})


def ai_mark(author: Signature, message: str, extra: Collection[str] = ()) -> str | None:
    """Return the tool that a commit declares. `extra` holds more tools' names, logins or addresses."""
    if tool := ai_tool(author, extra):
        return tool
    for key, value in _DECLARATION.findall(f"\n{message}"):
        if tool := _declared(key.lower(), value, extra):
            return tool
    return "Aider" if author.name.endswith("(aider)") else None


def ai_tool(signature: Signature, extra: Collection[str] = ()) -> str | None:
    """Return the tool behind a signature. The address decides, since a person may be called Claude."""
    noreply = parse_noreply(signature.email)
    if tool := AI_LOGINS.get(noreply.login.lower()) if noreply else AI_ADDRESSES.get(signature.email.lower()):
        return tool
    if extra and is_listed(signature, extra):
        return signature.name.partition("@")[0] or "AI"
    return None


def _declared(key: str, value: str, extra: Collection[str]) -> str | None:
    credit = _CREDIT.fullmatch(key)
    if (credit or key in _CO_AUTHOR_KEYS) and (signed := _SIGNED.match(value)):
        return ai_tool(Signature(signed[1].strip(), signed[2].strip()), extra)
    if not credit:
        return AI_TRAILERS.get(key)
    if product := _PRODUCT.match(value):
        return AI_PRODUCTS.get(product[1].lower())
    return ai_tool(Signature(value.strip(), ""), extra)


def is_listed(signature: Signature, patterns: Collection[str]) -> bool:
    """Whether a pattern matches the whole name, address or login, in any letter case."""
    noreply = parse_noreply(signature.email)
    matches = _compile(tuple(patterns)).fullmatch
    return any(text and matches(text) for text in (*signature, noreply.login if noreply else ""))


@lru_cache(maxsize=8)
def _compile(patterns: tuple[str, ...]) -> re.Pattern[str]:
    # Not fnmatch, to which the `[bot]` in a login is a choice of letters.
    choices = (re.escape(pattern.strip()).replace(r"\*", ".*") for pattern in patterns)
    return re.compile("|".join(choices), re.IGNORECASE)
