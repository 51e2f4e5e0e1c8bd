"""Have the model write a summary or a rating, and keep only what passes the checks."""

import asyncio
from collections.abc import Mapping, Sequence

from bot.analysis.importance import rank_changes
from bot.errors import CommitcardError
from bot.records import Commit, FetchMode
from bot.services.llm.client import Llm
from bot.services.sync.mirrors import Mirrors
from bot.sources.git.log import open_reader
from bot.sources.llm.errors import MalformedAnswer
from bot.store.database import Database
from bot.store.repositories import find_repository
from bot.writing import ratings, rewrites
from bot.writing.citations import Cited, CitedSentence, Fault, Rejected, check_sentence
from bot.writing.excerpts import Evidence, as_data, as_quoted, evidence_for


class LlmWriter:
    """Any call can raise `LlmError`, and `Rejected` if nothing that the model wrote can stand."""

    def __init__(self, llm: Llm, database: Database, mirrors: Mirrors) -> None:
        self.llm = llm
        self._database = database
        self._mirrors = mirrors

    async def summarize(self, commits: Sequence[Commit]) -> rewrites.Summary | None:
        """Summarise the most important changes. Returns None if none is fit to send."""
        if not (given := await asyncio.to_thread(lambda: evidence_for(rank_changes(commits)[: rewrites.MAX_CHANGES]))):
            return None
        draft = await self.llm.ask(rewrites.Draft, rewrites.INSTRUCTIONS, as_data(given))
        return rewrites.Summary.of(await self.verify(draft.sentences[: rewrites.MAX_SENTENCES], given))

    async def verify(
        self, sentences: Sequence[CitedSentence], given: Mapping[str, Evidence], *, in_english: bool = True
    ) -> list[Cited]:
        """Return the sentences that pass the exact checks and then the judge."""
        checked, fault = dict[str, Cited](), Fault.FORM
        for sentence in sentences:
            try:
                cited = check_sentence(sentence, given, in_english=in_english)
                checked.setdefault(cited.text.lower(), cited)
            except Rejected as rejection:
                fault = rejection.fault
        verdicts = await asyncio.gather(*map(self.is_supported, checked.values()), return_exceptions=True)
        if failure := next((each for each in verdicts if isinstance(each, BaseException)), None):
            raise failure
        if not any(verdicts):
            raise Rejected(Fault.UNSUPPORTED if checked else fault)
        return [cited for cited, is_supported in zip(checked.values(), verdicts, strict=True) if is_supported]

    async def is_supported(self, cited: Cited) -> bool:
        """Ask, in a request of its own, whether a sentence follows from what it cites and nothing else."""
        try:
            judgement = await self.llm.ask(rewrites.Judgement, rewrites.JUDGE_INSTRUCTIONS, rewrites.judge_data(cited))
        except MalformedAnswer:
            return False
        return judgement.supported

    async def rate(self, commit: Commit) -> ratings.Rating | None:
        """Rate a commit from its diff. Returns None if there is none to send."""
        if not ((subject := as_quoted(commit.subject)) and (diff := await self._diff(commit))):
            return None
        data = ratings.review_data(subject, diff)
        return ratings.accept_rating(await self.llm.ask(ratings.Rating, ratings.INSTRUCTIONS, data), data)

    async def _diff(self, commit: Commit) -> str:
        if not (files := ratings.files_to_review(commit)):
            return ""
        async with self._database.reading() as connection:
            repository = await find_repository(connection, commit.repository)
        if repository is None:
            raise CommitcardError(f"{commit.repository} was untracked just now; track it again to have it rated.")
        if repository.fetch_mode != FetchMode.GIT:
            return ""  # it has no mirror
        async with open_reader(await self._mirrors.objects_of(repository), commit.sha) as reader:
            return await reader.diff(files, ratings.MAX_DIFF_BYTES)
