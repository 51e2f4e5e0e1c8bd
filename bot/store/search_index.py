"""Fill the search index, and find commits in it by their words."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Float,
    Select,
    column,
    exists,
    func,
    literal,
    literal_column,
    select,
    table,
    union_all,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.search_terms import Concept, SearchText
from bot.records import CommitRole
from bot.store.commits import BROUGHT_BY
from bot.store.database import among, insert_rows, upsert
from bot.store.revisions import Revision, changed_repositories
from bot.store.search import Selection
from bot.store.tables import commits, embeddings, file_changes, files, pull_requests, repositories, search_texts

_FTS = table("search_index", column("rowid"), column("search_index"))


class Field(StrEnum):
    """A column of the index. Its value is its weight's letter in PostgreSQL."""

    TITLE = "A"
    BODY = "B"
    PATHS = "C"


class CommitText(NamedTuple):
    id: int
    subject: str
    body: str
    pull_title: str
    pull_body: str


def _texts() -> Select[*tuple[Any, ...]]:
    pull = (
        pull_requests.c.title,
        pull_requests.c.body,
        pull_requests.c.issues,
        commits.c.merge_message,
        commits.c.role,
    )
    query = select(commits.c.id, commits.c.subject, commits.c.body, *pull)
    return query.select_from(commits.join(repositories).outerjoin(pull_requests, BROUGHT_BY))


async def load_texts(connection: AsyncConnection, ids: Sequence[int]) -> list[CommitText]:
    """Load what is searched of commits. A pull request's text goes with its main commit, and is hidden with it."""
    found = []
    for key, subject, body, title, text, issues, merge, role in await connection.execute(
        _texts().where(among(connection, commits.c.id, ids))
    ):
        merge_title, _, merge_text = (merge or "").partition("\n\n")
        closed = "".join(f"{issue} (#{number})\n\n" for number, issue in issues or ())
        pull = (title or merge_title, closed + (text or merge_text)) if role in (None, CommitRole.MAIN) else ("", "")
        found.append(CommitText(key, subject, body, *pull))
    return found


async def load_paths(connection: AsyncConnection, ids: Sequence[int]) -> dict[int, list[str]]:
    """Load each commit's paths, the most changed first."""
    query = select(file_changes.c.commit_id, files.c.path).join_from(file_changes, files)
    query = query.where(among(connection, file_changes.c.commit_id, ids), files.c.left_out.is_(None))
    paths: dict[int, list[str]] = {key: [] for key in ids}
    for key, path in await connection.execute(query.order_by((file_changes.c.added + file_changes.c.deleted).desc())):
        paths[key].append(path)
    return paths


async def unindexed(connection: AsyncConnection, since: Revision) -> list[int]:
    """List the published commits that have no search text, given that all had one at a revision."""
    query = select(commits.c.id).join_from(commits, repositories)
    query = query.where(commits.c.id <= repositories.c.published_through)
    query = query.where(among(connection, commits.c.repository_id, await changed_repositories(connection, since)))
    return list(await connection.scalars(query.where(~exists().where(search_texts.c.commit_id == commits.c.id))))


async def save_texts(connection: AsyncConnection, texts: Mapping[int, SearchText]) -> None:
    await insert_rows(connection, search_texts, [(key, *text) for key, text in texts.items()])


async def load_search_texts(connection: AsyncConnection, ids: Sequence[int]) -> dict[int, SearchText]:
    rows = await connection.execute(select(search_texts).where(among(connection, search_texts.c.commit_id, ids)))
    return {key: SearchText(*text) for key, *text in rows}


async def unembedded(connection: AsyncConnection, model: str, since: Revision) -> list[int]:
    """List the indexed commits that the model has not read, newest first."""
    has_vector = exists().where(embeddings.c.commit_id == commits.c.id, embeddings.c.model == model)
    query = select(commits.c.id).join_from(commits, search_texts).where(~has_vector)
    query = query.where(among(connection, commits.c.repository_id, await changed_repositories(connection, since)))
    return list(await connection.scalars(query.order_by(commits.c.landed_at.desc())))


async def save_vectors(connection: AsyncConnection, model: str, vectors: Mapping[int, bytes]) -> None:
    """Store vectors, but for commits that have left the index meanwhile."""
    indexed = select(search_texts.c.commit_id).where(among(connection, search_texts.c.commit_id, vectors))
    rows = [{"commit_id": key, "model": model, "vector": vectors[key]} for key in await connection.scalars(indexed)]
    await upsert(connection, embeddings, rows)


async def load_vectors(connection: AsyncConnection, selection: Selection, model: str) -> dict[int, bytes]:
    query = _selected(selection).add_columns(embeddings.c.vector)
    query = query.join(embeddings, embeddings.c.commit_id == commits.c.id).where(embeddings.c.model == model)
    return dict((await connection.execute(query)).all())


def _selected(selection: Selection) -> Select[int]:
    return select(commits.c.id).join_from(commits, repositories).where(*selection.conditions())


def _holding(connection: AsyncConnection, concept: Concept, fields: Sequence[Field]) -> Select[int]:
    """Select the commits that say a concept in one of the fields. Terms hold only letters and digits."""
    if connection.dialect.name == "sqlite":
        phrases = " OR ".join(f'"{" ".join(phrase)}"' for phrase in concept.spellings)
        columns = " ".join(field.name.lower() for field in fields)
        return select(_FTS.c.rowid.label("id")).where(_FTS.c.search_index.match(f"{{{columns}}}: ({phrases})"))
    weights = "".join(fields)
    phrases = " | ".join(" <-> ".join(f"'{term}':{weights}" for term in phrase) for phrase in concept.spellings)
    matches: ColumnElement[bool] = column("terms").op("@@")(func.to_tsquery(literal_column("'simple'"), phrases))
    return select(search_texts.c.commit_id.label("id")).where(matches)


async def find_all(
    connection: AsyncConnection, selection: Selection, concepts: Sequence[Concept], fields: Sequence[Field]
) -> set[int]:
    """Find the commits that say every concept."""
    holding = (commits.c.id.in_(_holding(connection, concept, fields)) for concept in concepts)
    return set(await connection.scalars(_selected(selection).where(*holding))) if concepts else set()


async def count_holding(
    connection: AsyncConnection, selection: Selection, concepts: Sequence[Concept]
) -> tuple[int, list[int]]:
    """Count the selected commits, and those of them that say each concept."""
    counted = _selected(selection).with_only_columns(func.count())
    each = (counted.where(commits.c.id.in_(_holding(connection, concept, list(Field)))) for concept in concepts)
    total, *counts = (await connection.execute(select(*(query.scalar_subquery() for query in (counted, *each))))).one()
    return total, counts


async def find_best(
    connection: AsyncConnection, selection: Selection, weights: Mapping[Concept, float], most: int
) -> list[int]:
    """Find the commits that say the most of the concepts, by weight. One in the title counts twice."""
    hits = union_all(
        *(
            _holding(connection, concept, fields).add_columns(literal(weight, Float).label("weight"))
            for concept, weight in weights.items()
            for fields in (list(Field), [Field.TITLE])
        )
    ).subquery()
    query = _selected(selection).join(hits, hits.c.id == commits.c.id).group_by(commits.c.id)
    return list(
        await connection.scalars(
            query.order_by(func.sum(hits.c.weight).desc(), commits.c.landed_at, commits.c.sha).limit(most)
        )
    )
