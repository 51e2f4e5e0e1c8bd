"""Users' decisions about records (links, merges, corrections, hiding, erasing) and the audit log."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, bindparam, delete, false, func, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.erasure import Erased, account_hash
from bot.analysis.identity.grouping import Decisions
from bot.records import Alias, Signature
from bot.store.database import upsert
from bot.store.llm import forget_answers
from bot.store.repositories import forget_search_texts, mark_changes_stale
from bot.store.revisions import outdate_everything
from bot.store.tables import (
    accounts,
    addresses,
    alias_decisions,
    aliases,
    appearances,
    audit_log,
    claims,
    commits,
    corrections,
    erasures,
    hidings,
    links,
    lookups,
    pull_requests,
    repositories,
)

CORRECTED = "corrected by hand"


class UserLink(NamedTuple):
    alias_id: int
    by_admin: bool


class AliasClaim(NamedTuple):
    user_id: str
    alias_id: int
    own_alias_id: int


async def load_decisions(connection: AsyncConnection) -> Decisions:
    decided = (await connection.execute(select(alias_decisions))).all()
    hidden: dict[int, bool] = dict((await connection.execute(select(hidings))).all())
    return Decisions(
        detached={alias_id for alias_id, detached_by, _ in decided if detached_by},
        merged_as={alias_id: label for alias_id, _, label in decided if label},
        hidden=hidden.keys(),
        hidden_by_themselves={alias_id for alias_id, by_admin in hidden.items() if not by_admin},
    )


async def merge_aliases(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    label = await _new_label(connection)
    await upsert(connection, alias_decisions, [{"alias_id": key, "merged_as": label} for key in alias_ids])
    await connection.execute(
        delete(claims).where(claims.c.alias_id.in_(alias_ids), claims.c.own_alias_id.in_(alias_ids))
    )


async def detach_aliases(connection: AsyncConnection, alias_ids: Collection[int], user_id: str) -> None:
    """Split aliases off from their person. They leave together, as one new person."""
    label = await _new_label(connection)
    await upsert(
        connection,
        alias_decisions,
        [{"alias_id": key, "detached_by": user_id, "merged_as": label} for key in alias_ids],
    )


async def undo_detaching(connection: AsyncConnection, alias_ids: Collection[int], user_id: str) -> bool:
    """Take back this user's own decision, and say whether there was one."""
    own = delete(alias_decisions).where(
        alias_decisions.c.alias_id.in_(alias_ids), alias_decisions.c.detached_by == user_id
    )
    return bool((await connection.scalars(own.returning(alias_decisions.c.alias_id))).all())


async def hide_aliases(connection: AsyncConnection, alias_ids: Collection[int], *, by_admin: bool) -> None:
    await upsert(connection, hidings, [{"alias_id": key, "by_admin": by_admin} for key in alias_ids], replace=by_admin)


async def unhide_aliases(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    await connection.execute(delete(hidings).where(hidings.c.alias_id.in_(alias_ids)))


async def load_link(connection: AsyncConnection, user_id: str) -> UserLink | None:
    row = (
        await connection.execute(select(links.c.alias_id, links.c.by_admin).where(links.c.user_id == user_id))
    ).first()
    return UserLink(*row) if row else None


async def load_links(connection: AsyncConnection) -> dict[str, UserLink]:
    return {user_id: UserLink(*link) for user_id, *link in await connection.execute(select(links))}


async def load_verified_users(connection: AsyncConnection, alias_ids: Collection[int]) -> list[str]:
    """List the Slack users whom an admin has linked to any of these aliases."""
    query = select(links.c.user_id).where(links.c.by_admin, links.c.alias_id.in_(alias_ids))
    return list(await connection.scalars(query.order_by(links.c.user_id)))


async def save_link(connection: AsyncConnection, user_id: str, link: UserLink | None) -> None:
    await connection.execute(delete(links).where(links.c.user_id == user_id))
    await upsert(connection, links, [{"user_id": user_id, **link._asdict()}] if link else [])


async def load_claims(connection: AsyncConnection) -> list[AliasClaim]:
    return [AliasClaim(*row) for row in await connection.execute(select(claims).order_by(claims.c.alias_id))]


async def add_claim(connection: AsyncConnection, claim: AliasClaim) -> None:
    await upsert(connection, claims, [claim._asdict()])


async def drop_claims(connection: AsyncConnection, alias_id: int) -> None:
    await connection.execute(delete(claims).where(claims.c.alias_id == alias_id))


async def _new_label(connection: AsyncConnection) -> int:
    return (await connection.scalar(select(func.max(alias_decisions.c.merged_as))) or 0) + 1


async def save_correction(connection: AsyncConnection, sha: str, **values: Any) -> None:
    await upsert(connection, corrections, [{"sha": sha, **values}])
    await apply_corrections(connection)
    if "kind" in values:
        await mark_changes_stale(connection, select(commits.c.repository_id).filter_by(sha=sha))


async def apply_corrections(connection: AsyncConnection) -> None:
    for column, also in (("kind", {"kind_reason": CORRECTED}), ("ai_marked", {})):
        corrected = select(corrections.c.sha).where(corrections.c[column].is_not(None))
        value = select(corrections.c[column]).where(corrections.c.sha == commits.c.sha).scalar_subquery()
        await connection.execute(update(commits).where(commits.c.sha.in_(corrected)).values({column: value, **also}))


async def load_erased(connection: AsyncConnection) -> Erased:
    return Erased(set(await connection.scalars(select(erasures.c.hash))))


async def erase_aliases(connection: AsyncConnection, erased: Sequence[Alias], hashes: Collection[str]) -> None:
    ids = [alias.id for alias in erased]
    account_ids = {alias.account_id for alias in erased if alias.account_id}
    emails = {alias.email.lower() for alias in erased if alias.email}
    logins = {alias.login.lower() for alias in erased if alias.login}
    await outdate_everything(connection)
    await upsert(connection, erasures, [{"hash": each} for each in hashes], replace=False)
    await _take_from_counts(connection, ids)
    await mark_changes_stale(connection, select(appearances.c.repository_id).where(appearances.c.alias_id.in_(ids)))
    await forget_answers(connection, alias_ids=ids)
    theirs = select(commits.c.sha).where(commits.c.author_id.in_(ids))
    await connection.execute(delete(corrections).where(corrections.c.sha.in_(theirs)))
    # The title and text of a merge that brought their work may be theirs too.
    merges = select(commits.c.merged_by).where(commits.c.author_id.in_(ids))
    await forget_search_texts(connection, or_(commits.c.merged_by.in_(merges), _quoting(ids, emails)))
    await connection.execute(update(commits).where(commits.c.merged_by.in_(merges)).values(merge_message=None))
    # Others' reviews of their pull requests are the others' work, so an empty row stays to hold them.
    blank: dict[str, object] = {"author_id": None, "title": "", "body": "", "labels": [], "issues": []}
    await connection.execute(update(pull_requests).where(pull_requests.c.author_id.in_(ids)).values(blank))
    await connection.execute(
        delete(lookups).where(or_(lookups.c.account_id.in_(account_ids), lookups.c.login.in_(logins)))
    )
    await connection.execute(
        delete(addresses).where(or_(addresses.c.account_id.in_(account_ids), addresses.c.email.in_(emails)))
    )
    await connection.execute(delete(aliases).where(aliases.c.id.in_(ids)))
    everyone_erased = await load_erased(connection)
    await _delete_unused_aliases(connection, everyone_erased)
    for column in (commits.c.body, commits.c.merge_message, pull_requests.c.body, repositories.c.mailmap):
        await _redact_signatures(connection, column, emails, everyone_erased)


def _quoting(alias_ids: Collection[int], emails: Collection[str]) -> ColumnElement[bool]:
    """Filter the commits whose searched text holds these addresses, or came with these aliases' pull requests."""
    brought = select(pull_requests.c.id).filter_by(repository_id=commits.c.repository_id, number=commits.c.pull_request)
    return or_(
        _holds_any(commits.c.body, emails),
        _holds_any(commits.c.merge_message, emails),
        brought.where(pull_requests.c.author_id.in_(alias_ids) | _holds_any(pull_requests.c.body, emails)).exists(),
    )


def _holds_any(column: Column[str], emails: Collection[str]) -> ColumnElement[bool]:
    return or_(false(), *(func.lower(column).contains(email, autoescape=True) for email in emails))


async def erase_again(connection: AsyncConnection, hashes: Collection[str] = ()) -> None:
    """Erase what slipped in before it was known to be an erased person's, as these further hashes may show."""
    erased = Erased({*(await load_erased(connection)).hashes, *hashes})
    rows = await connection.execute(select(aliases.c.id, aliases.c.name, aliases.c.email))
    theirs = [Alias(key, name, email) for key, name, email in rows if erased.matches(Signature(name, email))]
    await erase_aliases(connection, theirs, hashes)


async def erase_accounts(connection: AsyncConnection, account_ids: Collection[int]) -> None:
    if account_ids:
        own = select(accounts.c.alias_id, accounts.c.id, accounts.c.login).where(accounts.c.id.in_(account_ids))
        stored = [
            Alias(key, "", "", account_id=account, login=login) for key, account, login in await connection.execute(own)
        ]
        await erase_aliases(connection, stored, set(map(account_hash, account_ids)))


async def _take_from_counts(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    theirs = select(func.coalesce(func.sum(appearances.c.commits), 0)).where(
        appearances.c.repository_id == repositories.c.id, appearances.c.alias_id.in_(alias_ids)
    )
    await connection.execute(update(repositories).values(commits=repositories.c.commits - theirs.scalar_subquery()))


async def _delete_unused_aliases(connection: AsyncConnection, erased: Erased) -> None:
    """Delete erased aliases that no commit uses: those of untracked repositories, unfinished syncs and accounts."""
    unused = select(aliases.c.id, aliases.c.name, aliases.c.email).where(
        aliases.c.id.not_in(select(appearances.c.alias_id))
    )
    theirs = [key for key, name, email in await connection.execute(unused) if erased.matches(Signature(name, email))]
    await connection.execute(delete(aliases).where(aliases.c.id.in_(theirs)))


async def _redact_signatures(
    connection: AsyncConnection, column: Column[str], emails: Collection[str], erased: Erased
) -> None:
    if emails:
        table = column.table
        holding = select(table.c.id, column).where(_holds_any(column, emails))
        rows = [{"row": key, column.name: erased.redact(text)} for key, text in await connection.execute(holding)]
        if rows:
            await connection.execute(update(table).where(table.c.id == bindparam("row")), rows)


class AuditEntry(NamedTuple):
    at: datetime
    actor: str
    action: str
    """In the past tense. If there is an alias, its person's name follows: `hid`, `corrected a commit of`."""
    alias_id: int | None = None


async def add_audit_entry(connection: AsyncConnection, entry: AuditEntry) -> None:
    await connection.execute(insert(audit_log).values(entry._asdict()))


async def latest_audit_entries(connection: AsyncConnection, most: int | None) -> list[AuditEntry]:
    newest_first = (
        select(*(audit_log.c[name] for name in AuditEntry._fields)).order_by(audit_log.c.id.desc()).limit(most)
    )
    return [AuditEntry(*row) for row in await connection.execute(newest_first)]
