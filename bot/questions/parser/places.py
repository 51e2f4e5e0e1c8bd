"""Finds the repositories, their folders and the team in a question."""

import re
from fnmatch import fnmatchcase

from rapidfuzz.distance import OSA

from bot.analysis.text import fold
from bot.questions.context import ParseContext
from bot.questions.parser.cues import is_common
from bot.questions.parser.tokens import Sentence, TokenRole, claim, words_of
from bot.records import Folder

_FOLDER = re.compile(r"([\w.-]+(?:/[\w.-]+)?):((?:[\w@.-]+/)*[\w@.-]*[\w/])")
_MAX_NAME_LENGTH = 4
_NOUNS = ("repo", "repository", "project", "codebase", "org", "team")


def find_folders(text: str, context: ParseContext) -> tuple[str, tuple[Folder, ...]]:
    """Find each `owner/name:path`, and return the text with only the repository in its place."""
    folders = []

    def claimed(match: re.Match[str]) -> str:
        if len(named := _repositories_named(match[1].lower(), context)) != 1:
            return match[0]
        folders.append(Folder(named[0], match[2].strip("/")))
        return match[1]

    return _FOLDER.sub(claimed, text), tuple(folders)


def find_repositories(sentence: Sentence, context: ParseContext) -> tuple[int, ...]:
    found: set[int] = set()
    for at, run in sentence.runs(_MAX_NAME_LENGTH):
        words, after = words_of(run), sentence.word(at + len(run))
        # A repository may be called `docs`, and so is a kind of commit.
        if is_common(words) and sentence.before(at) != "in" and after not in _NOUNS:
            continue
        if named := _repositories_named(words, context):
            claim(sentence.tokens[at : at + len(run) + (after in _NOUNS)], TokenRole.PLACE)
            found.update(named)
    return tuple(sorted(found))


def all_but(repositories: tuple[int, ...], context: ParseContext) -> tuple[int, ...]:
    return tuple(sorted(each.id for each in context.repositories if each.id not in repositories))


def find_team(sentence: Sentence, context: ParseContext) -> str:
    teams = {_squashed(fold(name)): name for name in context.teams}
    for at, run in sentence.runs(_MAX_NAME_LENGTH):
        words = words_of(run)
        is_marked = "team" in (sentence.word(at - 1), sentence.word(at + len(run))) or words.startswith("team:")
        may_be_more = is_common(words) or context.words.occurs(words)
        if (team := teams.get(_squashed(words.removeprefix("team:")))) and (is_marked or not may_be_more):
            claim(run, TokenRole.PLACE)
            return team
    return ""


def _repositories_named(words: str, context: ParseContext) -> list[int]:
    names = {repository.id: repository.name.lower() for repository in context.repositories}
    short = {key: _squashed(name.rpartition("/")[2]) for key, name in names.items()}
    typed = _squashed(words)
    if "/" in words:
        return [key for key, name in names.items() if fnmatchcase(name, words)]
    if exact := [key for key in names if short[key] == typed]:
        return exact
    if " " in words or is_common(words):
        return []
    is_topic = context.words.is_established(words)
    owned = [key for key, name in names.items() if name.partition("/")[0] == words and ("-" in words or not is_topic)]
    if owned or is_topic or len(typed) < 4 or context.directory.exactly(words) or context.words.partly_named(words):
        return owned
    near = [key for key in names if OSA.distance(short[key], typed) == 1]
    return [key for key in near if len(typed) > 5 or sorted(typed) == sorted(short[key])]


def _squashed(name: str) -> str:
    return re.sub(r"[ ._-]", "", name)
