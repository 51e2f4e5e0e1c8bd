"""The audience rule in SQL. Every query that feeds a reply filters with one of these."""

from functools import lru_cache

from sqlalchemy import ColumnElement, FromClause, and_, exists, or_, select, true, tuple_

from bot.access import Audience
from bot.store.tables import accounts, aliases, commits, lookup_repositories, repositories, restrictions

_hidden = aliases.alias("hidden_aliases")


def visible(audience: Audience, repository: FromClause = repositories) -> ColumnElement[bool]:
    tracked = and_(repository.c.tracked, true() if audience.sees_private else repository.c.public)
    in_view = tracked if audience.looked_up is None else or_(tracked, found_for(audience.looked_up, repository))
    if audience.groups is None:
        return in_view
    open_to_them = select(restrictions.c.id).where(restrictions.c.group_id.in_(audience.groups))
    rule = repository.c.restriction_id
    return and_(in_view, or_(rule.is_(None), rule.in_(open_to_them)) if audience.groups else rule.is_(None))


def found_for(person_id: int | ColumnElement[int], repository: FromClause = repositories) -> ColumnElement[bool]:
    """Whether looking that person up found the repository, and it is still public."""
    own = aliases.alias("looked_up")
    found = (
        select(lookup_repositories.c.repository_id)
        .select_from(lookup_repositories.join(accounts).join(own))
        .correlate_except(lookup_repositories, accounts, own)
    )
    return and_(repository.c.public, repository.c.id.in_(found.where(own.c.person_id == person_id)))


@lru_cache(64)  # building it takes longer than most queries that use it
def countable_commits(audience: Audience) -> ColumnElement[bool]:
    """Filter `commits` joined to `repositories` to each hash once, in the foremost repository in view."""
    copy, holder = commits.alias("copy"), repositories.alias("holder")
    credited_elsewhere = exists().where(
        copy.c.sha == commits.c.sha,
        copy.c.repository_id != commits.c.repository_id,
        holder.c.id == copy.c.repository_id,
        _precedence(holder) < _precedence(repositories),
        _published(audience, copy, holder),
    )
    is_foremost = or_(~commits.c.shared, ~credited_elsewhere)
    return and_(_published(audience, commits, repositories), not_hidden(commits.c.author_id), is_foremost)


def not_hidden(alias_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Whether an alias is not a hidden person's."""
    return alias_id.not_in(select(_hidden.c.id).where(_hidden.c.hidden == true()))


def _precedence(repository: FromClause) -> ColumnElement[tuple[object, ...]]:
    """Order repositories: an upstream before its forks, then a tracked one before a found one, then the earlier."""
    return tuple_(repository.c.fork_depth, ~repository.c.tracked, repository.c.id)


def published(audience: Audience) -> ColumnElement[bool]:
    """Filter commits within one repository, where it does not matter who else holds them."""
    return _published(audience, commits, repositories)


def _published(audience: Audience, commit: FromClause, repository: FromClause) -> ColumnElement[bool]:
    return and_(visible(audience, repository), commit.c.id <= repository.c.published_through)
