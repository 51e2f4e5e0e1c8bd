"""What someone works in, on and with."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest

from bot.analysis import statistics
from bot.analysis.expertise import FileHistory
from bot.analysis.files import Role, role_of
from bot.analysis.periods import months_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.context import MAX_LISTED, AnswerContext, rest_of
from bot.questions.query import Measure
from bot.questions.topic import Topic
from bot.writing.prose import Span, cite, code, joined, listed, pluralize, prose, strong

# A whole repository's languages are plain from this many commits. A person's are counted in full, as on the card.
_SAMPLE = 300
_FOLDER_DEPTH = 3
_MAX_FILES = 5


async def languages(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    read = entries if context.person else entries[-_SAMPLE:]
    commits = await context.data.commits(read)
    if not (shares := statistics.language_shares(commits)):
        return context.answer(prose(context.landed(len(entries)), ", in no language that I know."), entries, value=0)

    def example(name: str) -> int:
        written = [sum(change.lines for change in commit.changes if change.language == name) for commit in commits]
        return written.index(max(written))

    named = [prose(f"{name} {share:.0%}", cite([commits[example(name)]])) for name, share in shares.items()]
    basis = f"the latest {context.amount(len(read))}" if len(read) < len(entries) else context.amount(len(read))
    lead = prose(f"{context.subject} wrote ", listed(named), ", going by ", basis, context.scope(), ".")
    return context.answer(lead, read, value=len(shares))


async def repositories(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    lines = []
    groups = statistics.grouped(entries, lambda entry: entry.repository)
    for name in sorted(groups, key=lambda name: (-len(groups[name]), name))[: MAX_LISTED * 2]:
        own = groups[name]
        span = prose(
            months_label(context.day_of(own[0]), context.day_of(own[-1])), cite(await context.data.commits(own[-1:]))
        )
        lines.append(joined([strong(name), context.amount(len(own)), span], " · "))
    lead = prose(context.landed(len(entries)), f", in {pluralize(len(groups), 'repository', 'repositories')}:")
    return context.answer(lead, entries, AnswerList([*lines, *rest_of(len(groups), len(lines))]), value=len(groups))


async def areas(context: AnswerContext) -> Answer:
    """The folders, or the files, that were changed most often."""
    if not (entries := await context.entries()):
        return context.nothing()
    by_file, named = context.query.measure is Measure.FILES, Topic(context.query.topic)
    changed = await context.data.files(context.query, entries)
    places: dict[tuple[str, str], set[int]] = defaultdict(set)
    for file in changed:
        folder = "/".join(file.path.split("/")[:-1][:_FOLDER_DEPTH])
        places[file.path if by_file or not folder else folder, file.repository].update(file.edits, file.moves)
    lines = []
    # Where code lives, a path that says so comes before one that merely changes along with it.
    for place in sorted(places, key=lambda place: (not named.is_in(place[0]), -len(places[place]), place))[:MAX_LISTED]:
        latest = await context.data.commits([next(entry for entry in reversed(entries) if entry.id in places[place])])
        lines.append(joined([code(place[0]), place[1], prose(context.amount(len(places[place])), cite(latest))], " · "))
    lead = prose(context.landed(len(entries)), ", most often in:")
    main_files = _most_changed(changed) if named.text and not by_file else []
    files = prose("The files changed most: ", listed(main_files), ".") if main_files else ()
    answer = context.answer(lead, entries, AnswerList([*lines, *rest_of(len(places), len(lines))]), files)
    return replace(answer, value=len(places) if by_file else None)


def _most_changed(files: Sequence[FileHistory]) -> list[Span]:
    source = (file for file in files if role_of(file.path) is Role.CODE)
    return [code(file.path) for file in nlargest(_MAX_FILES, source, key=lambda file: len(file.edits + file.moves))]
