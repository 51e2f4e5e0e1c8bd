"""The values that the command line's options take."""

from enum import StrEnum


class OutputFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    BLOCKS = "blocks"


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
