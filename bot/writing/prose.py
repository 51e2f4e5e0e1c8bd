"""Text with links and code in it, which each surface draws in its own way."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.analysis.messages import parse_subject
from bot.records import Commit, CommitRole, MergedPull

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Span(NamedTuple):
    text: str
    url: str | None = None
    code: bool = False
    strong: bool = False
    mention: bool = False
    """The text is the id of a user or a channel, which a chat can show by name."""


Prose = tuple[Span, ...]
Part = str | Span | Prose


def prose(*parts: Part) -> Prose:
    """Run the parts together, merging neighbours that are plain."""
    spans: list[Span] = []
    for part in parts:
        for span in (Span(part),) if isinstance(part, str) else (part,) if isinstance(part, Span) else part:
            if spans and not any(span[1:]) and not any(spans[-1][1:]):
                spans[-1] = Span(spans[-1].text + span.text)
            elif span.text:
                spans.append(span)
    return tuple(spans)


def plain(text: Prose) -> str:
    return "".join(span.text for span in text)


def strong(text: str) -> Span:
    return Span(text, strong=True)


def bold(text: Prose) -> Prose:
    return tuple(span._replace(strong=True) for span in text)


def mention(chat_id: str) -> Span:
    return Span(chat_id, mention=True)


def code(text: str) -> Span:
    return Span(text, code=True)


def joined(parts: Iterable[Part], separator: str = " ") -> Prose:
    return prose(*[piece for part in parts if part for piece in (separator, part)][1:])


def listed(parts: Sequence[Part], last: str = " and ") -> Prose:
    """A, B and C."""
    return prose(joined(parts[:-1], ", "), last, parts[-1]) if len(parts) > 1 else prose(*parts)


def capitalized(text: Prose) -> Prose:
    first, *rest = text
    return text if first.code else (first._replace(text=first.text[0].upper() + first.text[1:]), *rest)


def sentence(*parts: Part) -> Prose:
    return capitalized(prose(*parts, "."))


def pluralize(count: int, noun: str, plural: str | None = None) -> str:
    """`1,204 commits`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def spelt(count: int, noun: str, plural: str | None = None) -> str:
    """`three commits`, for use inside a sentence."""
    text = pluralize(count, noun, plural)
    return text.replace(str(count), _NUMBER_WORDS[count], 1) if count < len(_NUMBER_WORDS) else text


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    cut = text[: most - 1]
    return (cut.rpartition(" ")[0] if " " in cut[most // 2 :] else cut).rstrip(" ,;:") + "…"


def reference(commit: Commit, repository: str = "") -> Span:
    """Link to the pull request that a commit stands for, or else to the commit. `repository` goes before a number."""
    stands_for_it = commit.role in (None, CommitRole.MAIN)
    number = parse_subject(commit.subject).pull_request or (commit.pull_request if stands_for_it else None)
    return change_reference(commit, number, repository)


def change_reference(commit: Commit, number: int | None, repository: str = "") -> Span:
    if number is None or commit.imported:
        return Span(commit.sha[:7], commit.url)
    return Span(f"{repository}#{number}", commit.repository_url and f"{commit.repository_url}/pull/{number}")


def pull_reference(pull: MergedPull) -> Span:
    return Span(f"#{pull.number}", pull.url)


def repository_labels(commits: Iterable[Commit]) -> dict[str, str]:
    """What to put before each repository's numbers in a text about these commits: nothing, if there is only one."""
    short = {commit.repository: commit.repository.rpartition("/")[2] for commit in commits}
    uses = Counter(short.values())
    return {name: label if uses[label] == 1 else name for name, label in short.items()} if len(short) > 1 else {}


def cite(commits: Sequence[Commit], most: int = 3, labels: Mapping[str, str] | None = None) -> Prose:
    """` (#12, #15 and 4 more)`. Up to three are always listed, which is as short as counting them."""
    labels = repository_labels(commits) if labels is None else labels
    shown = commits if len(commits) <= max(most, 3) else commits[: most - 1 or 1]
    return in_brackets([reference(commit, labels.get(commit.repository, "")) for commit in shown], of=len(commits))


def in_brackets(links: Sequence[Span], *, of: int) -> Prose:
    more = f" and {of - len(links):,} more" if of > len(links) else ""
    return prose(" (", joined(links, ", "), more, ")")
