"""Spans of time in SQL."""

from datetime import datetime

from sqlalchemy import ColumnElement

Between = tuple[datetime, datetime]
"""The first moment inside, and the first one after."""


def within(column: ColumnElement[datetime], between: Between | None) -> list[ColumnElement[bool]]:
    """No condition at all without a span."""
    return [column >= between[0], column < between[1]] if between else []
