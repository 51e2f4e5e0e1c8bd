"""What someone works in, on and with."""

from collections import Counter, defaultdict
from dataclasses import replace
from posixpath import dirname

from bot.analysis import statistics
from bot.analysis.expertise import CommitRow
from bot.analysis.periods import months_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.inquiry import MAX_LISTED, AnswerContext, rest_of
from bot.questions.query import Measure
from bot.writing.prose import cite, code, joined, listed, pluralize, prose, strong

# A whole repository's languages are plain from this many commits. A person's are counted in full, as on the card.
_SAMPLE = 300
_FOLDER_DEPTH = 3


async def languages(inquiry: AnswerContext) -> Answer:
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    read = entries if inquiry.person else entries[-_SAMPLE:]
    commits = await inquiry.facts.commits(read)
    if not (shares := statistics.language_shares(commits)):
        return inquiry.answer(prose(inquiry.landed(len(entries)), ", in no language that I know."), entries, value=0)

    def example(name: str) -> int:
        written = [sum(change.lines for change in commit.changes if change.language == name) for commit in commits]
        return written.index(max(written))

    named = [prose(f"{name} {share:.0%}", cite([commits[example(name)]])) for name, share in shares.items()]
    basis = f"the latest {inquiry.amount(len(read))}" if len(read) < len(entries) else inquiry.amount(len(read))
    lead = prose(f"{inquiry.subject} wrote ", listed(named), ", going by ", basis, inquiry.scope(), ".")
    return inquiry.answer(lead, read, value=len(shares))


async def repositories(inquiry: AnswerContext) -> Answer:
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    lines = []
    sizes = Counter(entry.repository for entry in entries)
    for name in sorted(sizes, key=lambda name: (-sizes[name], name))[: MAX_LISTED * 2]:
        own = [entry for entry in entries if entry.repository == name]
        span = prose(
            months_label(inquiry.day_of(own[0]), inquiry.day_of(own[-1])), cite(await inquiry.facts.commits(own[-1:]))
        )
        lines.append(joined([strong(name), inquiry.amount(len(own)), span], " · "))
    lead = prose(inquiry.landed(len(entries)), f", in {pluralize(len(sizes), 'repository', 'repositories')}:")
    return inquiry.answer(lead, entries, AnswerList([*lines, *rest_of(len(sizes), len(lines))]), value=len(sizes))


async def areas(inquiry: AnswerContext) -> Answer:
    """The folders, or the files, that were changed most often."""
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    by_id = {entry.id: entry for entry in entries}
    by_file = inquiry.query.measure is Measure.FILES
    places: dict[tuple[str, str], set[CommitRow]] = defaultdict(set)
    for edit in await inquiry.facts.edits(inquiry.query, entries):
        folder = "/".join(dirname(edit.current_path).split("/")[:_FOLDER_DEPTH])
        places[edit.current_path if by_file or not folder else folder, by_id[edit.entry].repository].add(
            by_id[edit.entry]
        )
    lines = []
    for place in sorted(places, key=lambda place: (-len(places[place]), place))[:MAX_LISTED]:
        latest = await inquiry.facts.commits([max(places[place], key=lambda entry: (entry.landed_at, entry.sha))])
        lines.append(joined([code(place[0]), place[1], prose(inquiry.amount(len(places[place])), cite(latest))], " · "))
    lead = prose(inquiry.landed(len(entries)), ", most often in:")
    answer = inquiry.answer(lead, entries, AnswerList([*lines, *rest_of(len(places), len(lines))]))
    return replace(answer, value=len(places) if by_file else None)
