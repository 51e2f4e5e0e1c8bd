"""Count how answers were received, and keep for admins the questions that their askers choose to send."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING, Audience, Viewer
from bot.analysis.text import fold
from bot.clock import Clock
from bot.records import Person, Verdict
from bot.services.people import People
from bot.store import feedback as store
from bot.store.database import Database
from bot.store.feedback import Feedback

KEPT_FOR = timedelta(days=90)
_WORD = re.compile(r"[^\W_]{2,}")


class FeedbackReport(NamedTuple):
    counts: Counter[Verdict]
    questions: list[Feedback]
    """Those that were sent, newest first."""


class AnswerFeedback:
    def __init__(self, database: Database, people: People, clock: Clock) -> None:
        self._database = database
        self._people = people
        self._clock = clock

    async def record(self, viewer: Viewer, verdict: Verdict, question: str, read_as: str, *, keep_text: bool) -> None:
        """Record a verdict. It replaces the viewer's earlier one on that question, with any text that was kept."""
        key, now = hashlib.sha256(f"{viewer.id}:{question}".encode()).hexdigest()[:12], self._clock()
        entry = Feedback(key, now, verdict, question, read_as, list(viewer.groups or ()))
        entry = entry if keep_text else entry._replace(question=None, read_as=None)
        async with self._database.writing() as connection:
            await store.save_feedback(connection, entry, forget_before=now - KEPT_FOR)

    async def report(self, viewer: Viewer) -> FeedbackReport:
        """Leave out each question that names a hidden person, or whose asker could see more than this admin."""
        viewer.require_admin("see feedback")
        async with self._database.reading() as connection:
            entries = await store.load_feedback(connection, since=self._clock() - KEPT_FOR)
            hidden = _words_for((await self._people.directory(connection, EVERYTHING)).hidden)

        def is_shown(entry: Feedback) -> bool:
            askers = Audience(sees_private=True, groups=tuple(entry.groups))
            return bool(entry.question) and askers & viewer.audience == askers and not _names(entry, hidden)

        return FeedbackReport(Counter(entry.verdict for entry in entries), list(filter(is_shown, entries)))


async def forget_questions_about(connection: AsyncConnection, person: Person) -> None:
    words = _words_for([person])
    await store.forget_questions(connection, [e.key for e in await store.load_feedback(connection) if _names(e, words)])


def _words_for(people: Iterable[Person]) -> set[str]:
    aliases = (alias for person in people for alias in person.aliases)
    texts = (f"{alias.name} {alias.login or ''} {alias.email.partition('@')[0]}" for alias in aliases)
    return {word for text in texts for word in _WORD.findall(fold(text))}


def _names(entry: Feedback, words: set[str]) -> bool:
    text = fold(f"{entry.question or ''} {entry.read_as or ''}")
    # A name in Chinese or Japanese has no space around it.
    return not words.isdisjoint(_WORD.findall(text)) or any(not word.isascii() and word in text for word in words)
