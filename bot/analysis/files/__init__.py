"""What a path says about a file: its language, its role, and whether its lines count."""

from bot.analysis.files.languages import dialects_of, is_code, language_named, language_of
from bot.analysis.files.left_out import left_out_by_path
from bot.analysis.files.roles import Role, role_of

__all__ = ["Role", "dialects_of", "is_code", "language_named", "language_of", "left_out_by_path", "role_of"]
