"""What a path says about a file: its language, its role, and whether its lines count."""

from bot.analysis.files.languages import extension_overrides_of, is_code, language_named, language_of
from bot.analysis.files.paths import Role, exclusion_by_path, role_of

__all__ = ["Role", "exclusion_by_path", "extension_overrides_of", "is_code", "language_named", "language_of", "role_of"]
