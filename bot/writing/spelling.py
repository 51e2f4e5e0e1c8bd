"""Sets identifiers as code, and gives names their proper case."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from bot.analysis.messages import parse_subject
from bot.records import Commit
from bot.writing.grammar import verb_of
from bot.writing.prose import Prose, Span, code, prose
from config.vocabulary.english import COUNT_NOUNS, NOT_A_THEME
from config.vocabulary.spellings import MODEL_FAMILIES, PROPER_NAMES

_CODE = re.compile(
    r"`([^`]+)`|(?<![\w/.@:-])(--\w[\w-]*|[\w./:-]*\w(?:_|::)[\w./:-]*\w(?:\(\))?|_\w+|[\w.]+\(\)"
    r"|[a-z]{2,}(?:[A-Z][a-z]+)+\w*|[\w./-]+\.(?:py|[ch]|[ch]pp|cuh?|go|rs|[jt]sx|ts|java|swift|rb|sh|md|ya?ml|toml|json|txt|tf)\b)",
    re.ASCII,
)
_MAY_HOLD_CODE = re.compile(r"[`_.(]|::|--|[a-z][A-Z]")
# A word with a dash, a dot or a slash is taken whole, so `vllm-ascend` and `docker/build` are not names.
_WORD = re.compile(r"(?<![^\s(])[A-Za-z][\w.-]*\w(?=[,;:)]?(?:\s|$)|'s)", re.ASCII)
_MODEL = re.compile(rf"({'|'.join(MODEL_FAMILIES)})(\d[\w.-]*|-(?:v?\d|r\d|vl)[\w.-]*)")


def marked_up(text: str) -> Prose:
    """Sets identifiers, options and file names as code."""
    if not _MAY_HOLD_CODE.search(text):
        return prose(text)
    parts = _CODE.split(text)
    return prose(*(code(part) if index % 3 else part.replace("`", "") for index, part in enumerate(parts) if part))


def respelt(text: Prose, names: Mapping[str, str] = PROPER_NAMES) -> Prose:
    """Leaves alone code, links, quotations, and the value in "set `device` to npu"."""
    spans: list[Span] = []
    quoting = False
    for span in text:
        quoting = quoting or "“" in span.text
        if quoting or span.code or span.url:
            spans.append(span)
            continue
        value = re.match(r" (?:to|=|as) \S+", span.text) if spans and spans[-1].code else None
        kept = value.end() if value else 0
        proper = _WORD.sub(lambda word: proper_name(word[0], names) or word[0], span.text[kept:])
        spans.append(Span(span.text[:kept] + proper))
    return tuple(spans)


def proper_name(word: str, names: Mapping[str, str] = PROPER_NAMES) -> str | None:
    key = word.lower()
    if key in names:
        return names[key]
    if word.islower() and (model := _MODEL.fullmatch(key)):
        return MODEL_FAMILIES[model[1]] + re.sub(
            r"(?<=-)a(?=\d+b\b)|(?<=\d)b\b|(?<=-)(?:vl\b|[vr](?=\d))", lambda m: m[0].upper(), model[2]
        )
    return None


def learn_names(commits: Iterable[Commit]) -> dict[str, str]:
    """The known names, and those that these subjects write with capitals at least twice and more often than not."""
    uses: Counter[str] = Counter()
    for commit in commits:
        words = _WORD.findall(parse_subject(commit.subject).statement[:200])
        if not is_title_case(words):
            uses.update(words[1:])
    learnt = {
        word.lower(): word
        for word, count in reversed(uses.most_common())
        if count >= max(2, uses[word.lower()]) and not word.islower() and not _is_ordinary(word.lower())
    }
    return learnt | PROPER_NAMES


def is_title_case(words: Iterable[str]) -> bool:
    """Whether The Author Capitalises Everything, so that a capital marks no name."""
    capitalised = 0
    for word in words:
        if len(word) > 3 and word.isalpha():
            if word.islower() and word not in NOT_A_THEME:
                return False
            capitalised += word.istitle()
    return capitalised >= 3


def _is_ordinary(word: str) -> bool:
    singular = word.removesuffix("s")
    return word in NOT_A_THEME or singular in NOT_A_THEME or singular in COUNT_NOUNS or verb_of(singular) is not None
