"""Decides what kind of work a commit is, and says why. docs/kinds.md describes how."""

from bot.analysis.kinds.tags import tagged_kind
from bot.analysis.kinds.vague import is_vague
from bot.analysis.kinds.verdict import classify, speaks_for_itself

__all__ = ["VERSION", "classify", "is_vague", "speaks_for_itself", "tagged_kind"]

# Raise this when a rule or a weight changes, so that stored kinds are derived again.
VERSION = 3
