"""Search the store for a question's topic: for all the work on it, or for the one change that fits it best."""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.expertise import CommitRow
from bot.analysis.search_terms import Concept, concepts_of, paraphrases_of
from bot.questions.matching import HINT_WEIGHT, Candidate, Found, Search, best_matches, rarity
from bot.questions.query import Mark, Query
from bot.questions.topic import Topic
from bot.records import Commit, Kind
from bot.services.search import SearchIndex
from bot.store import search as store
from bot.store import search_index as index
from bot.store.commits import load_commits_by_id
from bot.store.search import Selection
from bot.store.search_index import Field
from config.vocabulary.synonyms import ATTACKS, SECURITY_WORDS

# A commit that brushes one matching file among thirty is not about the topic.
_MIN_SHARE = 0.25
_MAX_DROPPED_WEIGHT = 0.3
_BY_WORDS, _BY_MEANING = 40, 20
_DESCRIBED_AS = {
    Mark.SECURITY: ((SECURITY_WORDS, [Field.TITLE]), (ATTACKS, [Field.TITLE, Field.BODY])),
    Mark.BREAKING: ((["breaking change", "backwards incompatible"], [Field.TITLE, Field.BODY]),),
}


@dataclass(frozen=True)
class TopicSearch:
    connection: AsyncConnection
    index: SearchIndex
    selection: Selection

    async def rows(self, topic: Topic) -> list[CommitRow]:
        """Load the commits that are about a topic: by their titles or files, and failing those by their bodies."""
        connection, selection = self.connection, self.selection
        if topic.is_reference:
            return await store.load_commit_rows(connection, selection, ids=await self.referred_to(topic.text))
        if topic.is_path and (inside := await self._lines_under(topic)):
            return await store.load_commit_rows(connection, selection, ids=list(inside), lines=inside)
        ids = await index.find_all(connection, selection, topic.concepts, [Field.TITLE])
        if topic.is_path:  # no file has it, so only a title that spells it out is about it
            subjects = await store.load_subjects(connection, ids)
            ids = {key for key in ids if topic.text.lower() in subjects[key].lower()}
        if topic.kind:
            ids |= set(await store.ids_of_kind(connection, selection, topic.kind))
        if not topic.is_path:
            ids |= await self._mostly_in_its_files(topic, ids)
            ids = ids or await index.find_all(connection, selection, topic.concepts, [Field.TITLE, Field.BODY])
        return await store.load_commit_rows(connection, selection, ids=list(ids))

    async def marked(self, mark: Mark) -> set[int]:
        """Find the changes that their authors marked so, or described so in words."""
        ids = set(
            await store.ids_marked(self.connection, self.selection, "security" if mark is Mark.SECURITY else "breaking")
        )
        not_docs = replace(
            self.selection,
            kinds=[kind for kind in self.selection.kinds or Kind if kind is not Kind.DOCS] or [Kind.DOCS],
        )
        for phrases, fields in _DESCRIBED_AS[mark]:
            any_of_them = Concept.any_of(mark, phrases)
            ids |= await index.find_all(self.connection, not_docs, [any_of_them], fields)
        return ids

    async def referred_to(self, reference: str) -> list[int]:
        if reference.startswith("#"):
            return await store.ids_in_pull_request(self.connection, self.selection, int(reference[1:10]))
        rows = await store.load_commit_rows(self.connection, replace(self.selection, among=[reference]))
        return [row.id for row in rows]

    async def mentioning(self, reference: str) -> list[Commit]:
        number = reference.removeprefix("#")
        ids = await index.find_all(self.connection, self.selection, concepts_of([number]), [Field.TITLE, Field.BODY])
        naming = re.compile(rf"(?:(?<![\w/])#|/issues/|/pull/|gh-|issue ){number}\b", re.IGNORECASE)
        commits = await self._commits(list(ids))
        found = (each for each in commits.values() if naming.search(f"{each.subject}\n{each.body}\n{each.pull_body}"))
        return sorted(found, key=lambda commit: (commit.landed_at, commit.sha))

    async def core_of(self, topic: Topic) -> str:
        """Return a topic without its commonest word, where the rest carry most of its weight."""
        if topic.is_path or len(topic.concepts) < 2:
            return ""
        total, counts = await index.count_holding(self.connection, self.selection, topic.concepts)
        weights = {each.word: rarity(count, total) for each, count in zip(topic.concepts, counts, strict=True)}
        commonest = min(weights, key=weights.__getitem__)
        is_slight = weights[commonest] <= _MAX_DROPPED_WEIGHT * sum(weights.values())
        return " ".join(word for word in weights if word != commonest) if is_slight else ""

    async def find(self, query: Query) -> Found:
        connection, selection = self.connection, self.selection
        wanted = Topic(query.topic).concepts
        hints = [each for each in concepts_of(query.hints.split()) if each not in wanted]
        hints += paraphrases_of(query.description)
        whole = Selection(selection.audience, repositories=selection.repositories)
        total, counts = await index.count_holding(connection, whole, [*wanted, *hints])
        holding = dict(zip([*wanted, *hints], counts, strict=True))
        weights = {each: rarity(holding[each], total) for each in wanted}
        helping = {each: HINT_WEIGHT * rarity(holding[each], total) for each in hints if holding[each]}
        searched, _ = await index.count_holding(connection, selection, [])
        near = await self.index.similarities(connection, selection, query.description)
        ids = await index.find_best(connection, selection, helping | weights, _BY_WORDS) if weights else []
        ids = list({*ids, *nlargest(_BY_MEANING, near, key=near.__getitem__)})
        texts, commits = await index.load_search_texts(connection, ids), await self._commits(ids)
        candidates = [Candidate(commits[key], texts[key], near.get(key, 0)) for key in ids if key in texts]
        search = Search(weights, helping, [each for each in wanted if not holding[each]], query.action, searched)
        return await asyncio.to_thread(best_matches, candidates, search)

    async def _commits(self, ids: Sequence[int]) -> dict[int, Commit]:
        rows = await store.load_commit_rows(self.connection, self.selection, ids=ids)
        by_sha = {each.sha: each for each in await load_commits_by_id(self.connection, self.selection.audience, ids)}
        return {row.id: by_sha[row.sha] for row in rows}

    async def _lines_under(self, topic: Topic) -> store.Lines:
        paths = await store.search_files(self.connection, self.selection, topic.path_fragment)
        named = await asyncio.to_thread(topic.files_among, paths)
        return await store.lines_in_files(self.connection, await store.follow_moves(self.connection, named))

    async def _mostly_in_its_files(self, topic: Topic, known: set[int]) -> set[int]:
        """Find the commits with enough of their lines in files that the topic names, with the subject or alone."""
        connection, selection = self.connection, self.selection
        known = known | set(
            await store.ids_written_in(connection, selection, topic.language, _MIN_SHARE) if topic.language else ()
        )
        ids = await index.find_all(connection, selection, topic.concepts, [Field.TITLE, Field.PATHS]) - known
        edits, subjects = await store.load_edits(connection, list(ids)), await store.load_subjects(connection, ids)
        return known | await asyncio.to_thread(_mostly_about, topic, edits, subjects)


def _mostly_about(topic: Topic, edits: Sequence[tuple[int, str, int]], subjects: Mapping[int, str]) -> set[int]:
    inside: Counter[int] = Counter()
    total: Counter[int] = Counter()
    for key, path, lines in edits:
        total[key] += lines
        if topic.is_in(subjects[key], path):
            inside[key] += lines
    return {key for key, lines in inside.items() if lines >= _MIN_SHARE * total[key]}
