"""Who is behind a signature: which aliases are one person, and which are no person at all."""

from bot.analysis.identity.bots import ai_mark, is_automation
from bot.analysis.identity.emails import logins_of, organization_of
from bot.analysis.identity.grouping import group_aliases
from bot.analysis.identity.mailmap import Mailmap
from bot.analysis.identity.person import describe_person

__all__ = ["Mailmap", "ai_mark", "describe_person", "group_aliases", "is_automation", "logins_of", "organization_of"]
