"""Undo what keyboards, editors and habit add to a typed command."""

import re

GROUP = re.compile(r"<[#!]([CGS][A-Z\d]+)(?:\|([^<>]*))?>")
"""A channel or a user group that was picked in Slack: its id, and a user group's handle."""

# Not the joiners, which belong to some names and emoji.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_WRAPPED = re.compile(r"""(?<![^\s,])(?:_(.+?)_|`(.+?)`|["“”„](.+?)["“”]|['‘](.+?)['’])(?![^\s,.])""")
_ALL_BOLD = re.compile(r"\*([^*]+\s[^*]+)\*")
_CLOSING = re.compile(r"(?<=[^\s.])[.!。！]$")
_REPOSITORY_URL = re.compile(
    r"(?:https?://[^/\s]+|(?:www\.)?github\.com)/(?:orgs/)?([\w.-]+(?:/[\w.-]+?)?)(?:\.git)?"
    r"(?:/tree/[^/\s]+/([^\s?#]+?)|/(?:tree|pulls|commits|repositories)\b[^\s?#]*)?/?(?:[?#]\S*)?",
    re.IGNORECASE,
)


def visible(text: str) -> str:
    """Remove invisible characters, and write a picked user group as it was shown."""
    return GROUP.sub(lambda group: f"@{group[2]}" if group[2] else group[0], _INVISIBLE.sub("", text))


def tidy(text: str) -> str:
    """Remove invisible characters, quotes, italics and backticks around words, and a closing full stop."""
    text = " ".join(_INVISIBLE.sub("", text).split())
    while True:
        plainer = _WRAPPED.sub(lambda wrapped: next(filter(None, wrapped.groups())), _CLOSING.sub("", text))
        plainer = bold[1] if (bold := _ALL_BOLD.fullmatch(plainer)) else plainer
        if plainer == text:
            return text.replace("’", "'")
        text = plainer


def without_urls(text: str) -> str:
    """Write the address of a repository as `owner/name`, and that of a folder as `owner/name:path`."""
    urls = ((word, _REPOSITORY_URL.fullmatch(word.rstrip(","))) for word in text.split())
    return " ".join(":".join(filter(None, url.groups())) if url else word for word, url in urls)


def scope_words(text: str) -> list[str]:
    """Split typed names of repositories, folders and teams. People separate them with commas too."""
    return [word.removeprefix("@") for word in without_urls(tidy(text).replace(",", " ")).split()]


def as_question(text: str) -> str:
    """Tidy a question, which keeps its quotes and punctuation: they mark its topic and its clauses."""
    words = (re.split(r"(?=[?.,!]*$)", word, maxsplit=1) for word in visible(text).split(" "))
    return " ".join((without_urls(word) if "github.com/" in word else word) + end for word, end in words)
