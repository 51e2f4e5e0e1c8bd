"""Who is behind a signature: which aliases are one person, and which are no person at all."""

from bot.analysis.identity.accounts import logins_of
from bot.analysis.identity.addresses import organization_of
from bot.analysis.identity.ai import ai_mark
from bot.analysis.identity.automation import is_automation
from bot.analysis.identity.grouping import group_aliases
from bot.analysis.identity.mailmap import Mailmap
from bot.analysis.identity.person import describe_person

__all__ = ["Mailmap", "ai_mark", "describe_person", "group_aliases", "is_automation", "logins_of", "organization_of"]
