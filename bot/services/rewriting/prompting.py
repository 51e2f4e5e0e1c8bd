"""Gets one checked answer: a summary or a rating."""

from collections.abc import Sequence

from pydantic import BaseModel

from bot.errors import CommitcardError
from bot.records import Commit, Route
from bot.reports.overlay import Task
from bot.services.model import Model
from bot.services.sync.mirrors import Mirrors
from bot.sources.git.reader import open_reader
from bot.store.database import Database
from bot.store.repositories import find_repository
from bot.writing import ratings, rewrites
from bot.writing.excerpts import as_data, excerpts

_MOST_SENTENCES = {Task.OVERVIEW: 4, Task.MONTH: 8}


class Prompter:
    def __init__(self, model: Model, database: Database, mirrors: Mirrors) -> None:
        self._model = model
        self._database = database
        self._mirrors = mirrors

    async def ask(self, task: Task, commits: Sequence[Commit]) -> BaseModel | None:
        """None where there is nothing fit to send. Raises `Rejected` and `CommitcardError`."""
        return await (self._rate(commits[0]) if task is Task.RATING else self._summarize(task, commits))

    async def _summarize(self, task: Task, commits: Sequence[Commit]) -> rewrites.Summary | None:
        if not (given := rewrites.evidence_for(commits)):
            return None
        most = min(_MOST_SENTENCES[task], len(given))
        summary = await self._model.ask(rewrites.Summary, rewrites.instructions(most), as_data(given))
        return rewrites.accept_summary(summary, given, most)

    async def _rate(self, commit: Commit) -> ratings.Rating | None:
        excerpt = next(iter(excerpts([commit]).values()), None)
        if excerpt is None or not (diff := await self._diff(commit)):
            return None
        data = ratings.review_data(excerpt, diff)
        return ratings.accept_rating(await self._model.ask(ratings.Rating, ratings.INSTRUCTIONS, data), data)

    async def _diff(self, commit: Commit) -> str:
        if not (files := ratings.files_to_review(commit)):
            return ""
        async with self._database.reading() as connection:
            repository = await find_repository(connection, commit.repository)
        if repository is None:
            raise CommitcardError(f"{commit.repository} was untracked just now; track it again to have it rated.")
        if repository.route != Route.GIT:
            return ""  # it has no mirror
        async with open_reader(await self._mirrors.objects_of(repository), commit.sha) as reader:
            return await reader.diff(files, ratings.MOST_DIFF_BYTES)
