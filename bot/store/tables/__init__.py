"""The schema, a module for each subject. Any change needs a migration and a new `SCHEMA_VERSION`."""

from bot.store.tables import causes, conversations, decisions, digests, github, history, model, waiting
from bot.store.tables.columns import metadata

__all__ = [
    "SCHEMA_VERSION",
    "causes",
    "conversations",
    "decisions",
    "digests",
    "github",
    "history",
    "metadata",
    "model",
    "waiting",
]

SCHEMA_VERSION = "0001"
