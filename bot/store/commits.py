"""Read and count commits for an audience."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, and_, func, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.changes.titles import merge_title
from bot.analysis.messages import parse_subject
from bot.analysis.periods import TimeRange
from bot.records import Change, ClosedIssue, Commit, CommitRole, ExclusionReason, FileChange, Folder, Kind
from bot.store.database import among, in_chunks
from bot.store.folders import commits_within
from bot.store.privacy import CORRECTED
from bot.store.releases import within
from bot.store.tables import (
    causes,
    changes,
    co_authors,
    commits,
    file_changes,
    files,
    pull_requests,
    releases,
    repositories,
)
from bot.store.visibility import countable_commits, not_hidden, published, visible

_PAGE = 2000
_LINKED_SHA_LENGTH = 12
_PULL_BODY_READ = 5000
_LEFT_OUT = {reason.value: reason for reason in ExclusionReason}

# Ids follow the order of reading, which differs between a cold sync and several small ones.
COMMIT_ORDER = (commits.c.landed_at, commits.c.authored_at, commits.c.sha)
BROUGHT_BY = and_(
    pull_requests.c.repository_id == commits.c.repository_id, pull_requests.c.number == commits.c.pull_request
)
_RELEASED_IN = and_(releases.c.repository_id == commits.c.repository_id, releases.c.name == commits.c.release)
_OWN = commits.alias("own")
_MAIN = commits.alias("main_commit")
_CURRENT = files.alias("current_files")
_COMMIT = (
    *(commits.c.id, commits.c.sha, repositories.c.name, repositories.c.web_url, commits.c.author_id),
    *(commits.c.landed_at, commits.c.subject, commits.c.body, commits.c.kind, commits.c.kind_reason),
    *(commits.c.pull_request, pull_requests.c.title, commits.c.ai_marked),
    *(commits.c.agent_id, commits.c.role, commits.c.reverted, commits.c.release, commits.c.imported),
    *(func.substr(pull_requests.c.body, 1, _PULL_BODY_READ), pull_requests.c.issues),
    *(commits.c.merged_by, commits.c.merge_message, releases.c.last_landed_at, commits.c.authored_at),
)
_CHANGE = (
    *(_MAIN.c.sha, changes.c.title, changes.c.label, changes.c.kind, changes.c.pull_request),
    *(changes.c.security, changes.c.breaking, _MAIN.c.reverted, changes.c.created),
)
_SELECT = select(*_COMMIT, *_CHANGE).select_from(
    commits.join(repositories)
    .outerjoin(pull_requests, BROUGHT_BY)
    .outerjoin(releases, _RELEASED_IN)
    # A change's title is its main author's words, so it is hidden with them.
    .outerjoin(
        _MAIN, and_(_MAIN.c.id == func.coalesce(commits.c.change_id, commits.c.id), not_hidden(_MAIN.c.author_id))
    )
    .outerjoin(changes, changes.c.commit_id == _MAIN.c.id)
)


async def load_commits(
    connection: AsyncConnection,
    audience: Audience,
    *,
    involving: Collection[int] | None = None,
    repository_ids: Collection[int] | None = None,
    between: TimeRange | None = None,
    folders: Collection[Folder] = (),
) -> list[Commit]:
    """Load commits, oldest first. `involving` keeps those that one of the aliases wrote or co-wrote."""
    conditions = [countable_commits(audience), *within(commits.c.landed_at, between), *commits_within(folders)]
    if repository_ids is not None:
        conditions.append(commits.c.repository_id.in_(repository_ids))
    if involving is not None:
        authored = select(_OWN.c.id).where(_OWN.c.author_id.in_(involving))
        co_authored = select(co_authors.c.commit_id).where(co_authors.c.alias_id.in_(involving))
        conditions.append(commits.c.id.in_(union(authored, co_authored)))
    return await _load(connection, *conditions)


async def load_selected(connection: AsyncConnection, audience: Audience, ids: Select[int]) -> list[Commit]:
    return await _load(connection, countable_commits(audience), commits.c.id.in_(ids))


async def _load(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[Commit]:
    rows = await connection.execute(_SELECT.where(*conditions).order_by(*COMMIT_ORDER))
    return await _complete(connection, rows.all())


async def find_commits(connection: AsyncConnection, audience: Audience, sha: str) -> list[Commit]:
    """Find up to two commits whose hash starts so, which is enough to tell whether it names one."""
    if not re.fullmatch(r"[0-9a-f]{7,64}", sha := sha.lower()):
        return []
    starts_so = commits.c.sha.between(sha, sha.ljust(64, "f"))
    return await _complete(
        connection, (await connection.execute(_SELECT.where(countable_commits(audience), starts_so).limit(2))).all()
    )


async def load_commits_by_id(connection: AsyncConnection, audience: Audience, ids: Sequence[int]) -> list[Commit]:
    """Load these commits, in no particular order."""
    rows = await connection.execute(_SELECT.where(among(connection, commits.c.id, ids), visible(audience)))
    return await _complete(connection, rows.all())


async def stream_commits(connection: AsyncConnection, audience: Audience) -> AsyncIterator[Commit]:
    """Read every commit, oldest first, with only a page of them in memory."""
    ordered = (
        select(commits.c.id).join_from(commits, repositories).where(countable_commits(audience)).order_by(*COMMIT_ORDER)
    )
    for ids in in_chunks((await connection.scalars(ordered)).all(), _PAGE):
        rows = await connection.execute(_SELECT.where(commits.c.id.in_(ids)).order_by(*COMMIT_ORDER))
        for commit in await _complete(connection, rows.all()):
            yield commit


async def load_file_changes(connection: AsyncConnection, commit_ids: Sequence[int]) -> dict[int, list[FileChange]]:
    query = select(
        *(file_changes.c.commit_id, files.c.path, file_changes.c.added, file_changes.c.deleted),
        *(func.coalesce(file_changes.c.left_out, files.c.left_out), files.c.language, file_changes.c.moved_from),
        *(_CURRENT.c.path, func.coalesce(file_changes.c.output_lines, 0), files.c.detectable),
    ).select_from(file_changes.join(files).outerjoin(_CURRENT, _CURRENT.c.id == file_changes.c.current_file_id))
    rows = await connection.execute(query.where(among(connection, file_changes.c.commit_id, commit_ids)))

    def by_commit() -> dict[int, list[FileChange]]:
        found = defaultdict(list)
        for commit_id, path, added, deleted, left_out, *rest in sorted(rows, key=itemgetter(1)):
            found[commit_id].append(FileChange(path, added, deleted, _LEFT_OUT.get(left_out), *rest))
        return found

    return await asyncio.to_thread(by_commit)


async def _complete(connection: AsyncConnection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[Commit]:
    ids = [row[0] for row in rows]
    changes_of = await load_file_changes(connection, ids)
    co_authors_of = defaultdict(list)
    for commit_id, alias_id in await connection.execute(
        select(co_authors).where(among(connection, co_authors.c.commit_id, ids))
    ):
        co_authors_of[commit_id].append(alias_id)
    return await asyncio.to_thread(lambda: [_commit(row, co_authors_of[row[0]], changes_of[row[0]]) for row in rows])


def _commit(row: Sequence[Any], co_author_ids: Sequence[int], edits: Sequence[FileChange]) -> Commit:
    own = row[: len(_COMMIT)]
    _, sha, repository, web_url, author, landed, subject, body, kind, reason, pull, title, marked, *rest = own
    agent, role, reverted, release, imported, pull_body, issues, merge, merge_message, last_landed, authored = rest
    change = _change(row[len(_COMMIT) :], imported=imported)
    # A branch that gathered several changes says nothing of any one of them.
    if change and not imported and change.pull_request != pull:
        title = pull_body = issues = None
    if not (merge_message and (change is None or change.title == parse_subject(merge_title(merge_message)).statement)):
        merge, merge_message = None, ""
    return Commit(
        sha=sha,
        repository=repository,
        url=f"{web_url}/commit/{sha[:_LINKED_SHA_LENGTH]}" if web_url else None,
        author=author,
        co_authors=tuple(alias for alias in co_author_ids if alias != author),
        landed_at=landed,
        subject=subject,
        body=body,
        kind=Kind(kind),
        kind_reason=reason,
        changes=tuple(edits),
        pull_request=pull,
        pull_title=title,
        ai_marked=marked,
        by_agent=agent is not None,
        role=role and CommitRole(role),
        change=change,
        reverted=reverted,
        release=release,
        corrected=reason == CORRECTED,
        pull_body=pull_body or merge_message.partition("\n\n")[2],
        issues=tuple(map(ClosedIssue._make, issues or ())),
        imported=imported,
        titled_by=merge,
        release_last_landed_at=last_landed,
        authored_at=authored,
    )


def _change(values: Sequence[Any], *, imported: bool) -> Change | None:
    sha, title, label, kind, pull, security, breaking, reverted, created = values
    paths, pull = tuple((created or "").split("/\n")[:-1]), None if imported else pull
    return Change(sha, title, label, Kind(kind), pull, security, breaking, reverted, paths) if kind else None


async def authors_before(
    connection: AsyncConnection,
    audience: Audience,
    repository_ids: Collection[int],
    between: TimeRange,
    folders: Collection[Folder],
) -> set[int]:
    is_earlier = commits.c.landed_at < between.start
    if between.releases:  # whose times overlap with those of others
        is_earlier |= and_(commits.c.release.not_in(between.releases), commits.c.landed_at < between.end)
    query = select(commits.c.author_id).distinct().join_from(commits, repositories)
    there = commits.c.repository_id.in_(repository_ids)
    # Nobody is new where they have a commit, even one that is counted in another repository.
    query = query.where(published(audience), not_hidden(commits.c.author_id))
    return set(await connection.scalars(query.where(there, is_earlier, *commits_within(folders))))


async def count_commits(
    connection: AsyncConnection,
    audience: Audience,
    repository_ids: Collection[int],
    between: TimeRange,
    folders: Collection[Folder],
) -> dict[tuple[int, Kind], int]:
    """Count commits by author's alias and kind."""
    query = (
        select(commits.c.author_id, commits.c.kind, func.count())
        .join_from(commits, repositories)
        .where(countable_commits(audience), commits.c.repository_id.in_(repository_ids))
        .where(*within(commits.c.landed_at, between), *commits_within(folders))
        .group_by(commits.c.author_id, commits.c.kind)
    )
    return {(author, Kind(kind)): count for author, kind, count in await connection.execute(query)}


async def count_authors_in(
    connection: AsyncConnection, audience: Audience, repository: str, folder: str
) -> dict[int, int]:
    """Count by author's alias the commits to a folder, with the files that have since moved out of it."""
    query = select(commits.c.author_id, func.count()).join_from(commits, repositories).group_by(commits.c.author_id)
    query = query.where(countable_commits(audience), repositories.c.lower_name == repository.lower())
    if folder:
        here = select(repositories.c.id).filter_by(lower_name=repository.lower()).correlate(None).scalar_subquery()
        inside = (files.c.repository_id == here, func.substr(files.c.path, 1, len(folder) + 1) == f"{folder}/")
        file_ids = union(select(files.c.id).where(*inside), select(files.c.moved_to).where(*inside))
        query = query.where(
            commits.c.id.in_(select(file_changes.c.commit_id).where(file_changes.c.file_id.in_(file_ids)))
        )
    return dict((await connection.execute(query)).all())


async def load_reverts_and_fixes(
    connection: AsyncConnection, audience: Audience, names: Collection[str], keys: Sequence[str]
) -> list[Commit]:
    """Return the commits in these repositories that name any of the keys as reverted or as a cause."""
    naming = select(causes.c.commit_id).select_from(causes.join(commits).join(repositories)).correlate(None)
    # Adding nothing keeps the planner on the index of keys, and out of each repository's whole history.
    naming = naming.where((repositories.c.name + "").in_(names))
    return await load_selected(connection, audience, naming.where(among(connection, causes.c.key, keys)))


async def load_latest_commits(
    connection: AsyncConnection, audience: Audience, repository: str, most: int
) -> list[Commit]:
    latest = (
        select(commits.c.id)
        .join_from(commits, repositories)
        .where(repositories.c.lower_name == repository.lower(), countable_commits(audience))
        .order_by(commits.c.landed_at.desc(), commits.c.sha)
        .limit(most)
    )
    return await load_commits_by_id(connection, audience, (await connection.scalars(latest)).all())


async def load_latest_file_changes(
    connection: AsyncConnection, audience: Audience, repository: str, most: int
) -> list[list[FileChange]]:
    """Return the changes of each of a repository's latest commits."""
    latest = (
        select(commits.c.id)
        .join_from(commits, repositories)
        .where(repositories.c.lower_name == repository.lower(), published(audience))
        .order_by(commits.c.landed_at.desc(), commits.c.sha)
        .limit(most)
    )
    found = await load_file_changes(connection, (await connection.scalars(latest)).all())
    return [found[key] for key in sorted(found)]
