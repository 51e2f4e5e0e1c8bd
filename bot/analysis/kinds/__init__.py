"""Decide what kind of work a commit is, and say why. docs/kinds.md describes how."""

from bot.analysis.kinds.classifier import classify, stated_kind, tagged_subject_kind
from bot.analysis.kinds.tags import tagged_kind
from bot.analysis.kinds.vague import is_vague

__all__ = ["VERSION", "classify", "is_vague", "stated_kind", "tagged_kind", "tagged_subject_kind"]

# Raise this when a rule or a weight changes, so that stored kinds are derived again.
VERSION = 8
