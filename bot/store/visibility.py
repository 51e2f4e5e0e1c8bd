"""The audience rule in SQL. Every query that feeds a reply filters with one of these."""

from functools import lru_cache

from sqlalchemy import ColumnElement, FromClause, and_, exists, or_, select, true, tuple_

from bot.access import Audience
from bot.store.tables.github import accounts, findings
from bot.store.tables.history import aliases, commits, repositories

_hidden = aliases.alias("hidden_aliases")


def visible(audience: Audience, repository: FromClause = repositories) -> ColumnElement[bool]:
    tracked = and_(repository.c.tracked, true() if audience.sees_private else repository.c.public)
    return tracked if audience.looked_up is None else or_(tracked, found_for(audience.looked_up, repository))


def found_for(person_id: int | ColumnElement[int], repository: FromClause = repositories) -> ColumnElement[bool]:
    """Whether looking that person up found the repository, and it is still public."""
    own = aliases.alias("looked_up")
    found = (
        select(findings.c.repository_id)
        .select_from(findings.join(accounts).join(own))
        .correlate_except(findings, accounts, own)
    )
    return and_(repository.c.public, repository.c.id.in_(found.where(own.c.person_id == person_id)))


@lru_cache(64)  # building it takes longer than most queries that use it
def counted(audience: Audience) -> ColumnElement[bool]:
    """For `commits` joined to `repositories`: each hash once, in the foremost repository that the audience sees."""
    copy, holder = commits.alias("copy"), repositories.alias("holder")
    credited_elsewhere = exists().where(
        copy.c.sha == commits.c.sha,
        copy.c.repository_id != commits.c.repository_id,
        holder.c.id == copy.c.repository_id,
        _precedence(holder) < _precedence(repositories),
        _published(audience, copy, holder),
    )
    return and_(_published(audience, commits, repositories), shown(commits.c.author_id), ~credited_elsewhere)


def shown(alias_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Whether an alias is not a hidden person's."""
    return alias_id.not_in(select(_hidden.c.id).where(_hidden.c.hidden == true()))


def _precedence(repository: FromClause) -> ColumnElement[tuple[object, ...]]:
    """An upstream before its forks, then a tracked repository before a found one, then the earlier."""
    return tuple_(repository.c.fork_depth, ~repository.c.tracked, repository.c.id)


def published(audience: Audience) -> ColumnElement[bool]:
    """Like `counted`, for a look within one repository, where it does not matter who else holds a commit."""
    return _published(audience, commits, repositories)


def _published(audience: Audience, commit: FromClause, repository: FromClause) -> ColumnElement[bool]:
    return and_(visible(audience, repository), commit.c.id <= repository.c.published_through)
