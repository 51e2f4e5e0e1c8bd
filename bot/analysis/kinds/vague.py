"""Tell a subject that says nothing from one that says what was done."""

import re
from functools import lru_cache

from config.vocabulary import words_in

_FILLER = words_in(
    """a again all an and another bit bunch commit couple few final further in just last latest little lot lots many
    minor misc miscellaneous more my of other quick random several simple slight small some the this tiny to various
    code file files it stuff thing things work progress wip tmp temp todo done ok oops save sync test try
    asdf blah foo xxx no message up upd good nice somewhere hours later yay thanks lgtm
    dev develop developing development"""
)
# These stay vague even when a place follows: "Tweaks to the parser".
_EMPTY_NOUNS = words_in(
    "adjustments changes edits fixes fixups improvements modifications nits patch patches tweaks updates"
)
_EMPTY_ACTS = words_in(
    """add added address addressed adjust amend apply change changed closes edit fix fixed fixing fixup improve
    modified modify polish resolve solve tweak update updated updating upload via
    bug bugs bugfix bugfixes comment comments feedback from issue issues pr review suggestion suggestions"""
)
_SAYS_NOTHING = _FILLER | _EMPTY_NOUNS | _EMPTY_ACTS
_WORD = re.compile(r"[\w./#-]*\w")
_FILE_OR_NUMBER = re.compile(r"[\w./-]*\.[a-z]\w{0,9}|[#v]?[\d.]+|(?:alpha|beta|rc)\d*|[a-z]")
_CHINESE_FILLER = re.compile(
    "更新|修改|提交|优化|调整|完善|修复|一些|一下|部分|代码|文件|问题|细节|若干|小|了|[谢感]谢.{0,2}|临时|太多"
)
_MAX_VAGUE_LENGTH = 120


@lru_cache(8192)
def is_vague(statement: str) -> bool:
    """Whether a statement leaves its reader no wiser: "wip", "Update foo.py", "Minor patches for the client"."""
    if len(statement) > _MAX_VAGUE_LENGTH:
        return False
    text = statement.lower()
    words = _WORD.findall(text if text.isascii() else _CHINESE_FILLER.sub(" ", text))
    return all(word in _SAYS_NOTHING or _FILE_OR_NUMBER.fullmatch(word) for word in words) or _names_only_a_place(words)


def _names_only_a_place(words: list[str]) -> bool:
    match [word for word in words if word not in _FILLER or word in {"in", "to"}]:
        case [noun, "for" | "in" | "on" | "to", _]:
            return noun in _EMPTY_NOUNS
    return False
