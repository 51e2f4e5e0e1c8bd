"""Marks that AI tools leave on commits. A missing mark proves nothing."""

import re
from collections.abc import Collection

from bot.analysis.identity.accounts import parse_noreply
from bot.analysis.identity.patterns import is_listed
from bot.records import Signature
from config.vocabulary.ai import AI_ADDRESSES, AI_LOGINS, AI_PRODUCTS, AI_TRAILERS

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


def ai_mark(author: Signature, message: str, extra: Collection[str] = ()) -> str | None:
    """The tool that a commit declares. `extra` holds more tools' names, logins or addresses."""
    if tool := ai_tool(author, extra):
        return tool
    for key, value in _DECLARATION.findall(f"\n{message}"):
        if tool := _declared(key.lower(), value, extra):
            return tool
    return "Aider" if author.name.endswith("(aider)") else None


def ai_tool(signature: Signature, extra: Collection[str] = ()) -> str | None:
    """The tool behind a signature. The address decides, since a person may be called Claude."""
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
