"""The forms in which a command can print."""

from enum import StrEnum


class Form(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    BLOCKS = "blocks"


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
