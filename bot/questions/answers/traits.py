"""What someone works in, on and with."""

from collections import Counter, defaultdict
from dataclasses import replace
from posixpath import dirname

from bot.analysis import statistics
from bot.analysis.expertise import CommitRow
from bot.analysis.files import Role, role_of
from bot.analysis.periods import months_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.context import MAX_LISTED, AnswerContext, rest_of
from bot.questions.query import Measure
from bot.questions.topic import Topic
from bot.writing.prose import cite, code, joined, listed, pluralize, prose, strong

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
    sizes = Counter(entry.repository for entry in entries)
    for name in sorted(sizes, key=lambda name: (-sizes[name], name))[: MAX_LISTED * 2]:
        own = [entry for entry in entries if entry.repository == name]
        span = prose(
            months_label(context.day_of(own[0]), context.day_of(own[-1])), cite(await context.data.commits(own[-1:]))
        )
        lines.append(joined([strong(name), context.amount(len(own)), span], " · "))
    lead = prose(context.landed(len(entries)), f", in {pluralize(len(sizes), 'repository', 'repositories')}:")
    return context.answer(lead, entries, AnswerList([*lines, *rest_of(len(sizes), len(lines))]), value=len(sizes))


async def areas(context: AnswerContext) -> Answer:
    """The folders, or the files, that were changed most often."""
    if not (entries := await context.entries()):
        return context.nothing()
    by_id = {entry.id: entry for entry in entries}
    by_file = context.query.measure is Measure.FILES
    named = Topic(context.query.topic)
    places: dict[tuple[str, str], set[CommitRow]] = defaultdict(set)
    edits = await context.data.edits(context.query, entries)
    edited = Counter(edit.current_path for edit in edits if role_of(edit.current_path) is Role.CODE)
    for edit in edits:
        folder = "/".join(dirname(edit.current_path).split("/")[:_FOLDER_DEPTH])
        places[edit.current_path if by_file or not folder else folder, by_id[edit.entry].repository].add(
            by_id[edit.entry]
        )
    lines = []
    # Where code lives, a path that says so comes before one that merely changes along with it.
    for place in sorted(places, key=lambda place: (not named.is_in(place[0]), -len(places[place]), place))[:MAX_LISTED]:
        latest = await context.data.commits([max(places[place], key=lambda entry: (entry.landed_at, entry.sha))])
        lines.append(joined([code(place[0]), place[1], prose(context.amount(len(places[place])), cite(latest))], " · "))
    lead = prose(context.landed(len(entries)), ", most often in:")
    main_files = [code(path) for path, _ in edited.most_common(_MAX_FILES)] if named.text and not by_file else []
    files = prose("The files changed most: ", listed(main_files), ".") if main_files else ()
    answer = context.answer(lead, entries, AnswerList([*lines, *rest_of(len(places), len(lines))]), files)
    return replace(answer, value=len(places) if by_file else None)
