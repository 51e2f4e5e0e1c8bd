"""Conditions that narrow some repositories to folders, by a file's path then or by its path today."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, FromClause, Select, and_, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Folder
from bot.store.tables import commits, file_changes, files

_INSIDE = files.alias("inside")
_EDITS = file_changes.alias("edits_inside")


def commits_within(folders: Collection[Folder]) -> list[ColumnElement[bool]]:
    """Filter `commits`. Those of a repository that has no folder here all pass."""
    if not folders:
        return []
    touching = select(_EDITS.c.commit_id).where(_is_inside(_EDITS, folders))
    return [commits.c.repository_id.not_in([key for key, _ in folders]) | commits.c.id.in_(touching)]


def edits_within(folders: Collection[Folder]) -> list[ColumnElement[bool]]:
    """Filter `file_changes` joined to `files`, in the same way."""
    return (
        [files.c.repository_id.not_in([key for key, _ in folders]) | _is_inside(file_changes, folders)]
        if folders
        else []
    )


async def exists(connection: AsyncConnection, folder: Folder) -> bool:
    return await connection.scalar(_files_in([folder]).limit(1)) is not None


def _is_inside(edits: FromClause, folders: Collection[Folder]) -> ColumnElement[bool]:
    return edits.c.file_id.in_(_files_in(folders)) | edits.c.current_file_id.in_(_files_in(folders))


def _files_in(folders: Collection[Folder]) -> Select[int]:
    each = (
        and_(_INSIDE.c.repository_id == key, func.substr(_INSIDE.c.path, 1, len(path) + 1) == f"{path}/")
        for key, path in folders
    )
    return select(_INSIDE.c.id).where(or_(*each))
