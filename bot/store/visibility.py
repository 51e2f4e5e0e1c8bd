"""The audience rule in SQL. Every query that feeds a reply filters with one of these."""

from sqlalchemy import ColumnElement, FromClause, and_, exists, true

from bot.access import Audience
from bot.store.tables.history import commits, repositories


def visible(audience: Audience, repository: FromClause = repositories) -> ColumnElement[bool]:
    return true() if audience.sees_private else repository.c.public.is_(True)


def counted(audience: Audience) -> ColumnElement[bool]:
    """For `commits` joined to `repositories`: each hash once, in the first repository that the audience sees."""
    copy, holder = commits.alias("copy"), repositories.alias("holder")
    credited_elsewhere = exists().where(
        copy.c.sha == commits.c.sha,
        copy.c.repository_id < commits.c.repository_id,
        holder.c.id == copy.c.repository_id,
        _published(audience, copy, holder),
    )
    return and_(_published(audience, commits, repositories), ~credited_elsewhere)


def _published(audience: Audience, commit: FromClause, repository: FromClause) -> ColumnElement[bool]:
    return and_(visible(audience, repository), commit.c.id <= repository.c.published_through)
