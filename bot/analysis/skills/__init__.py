"""The technologies and domains that commits show."""

from bot.analysis.skills.ranking import Skill, skills_of
from bot.analysis.skills.vocabulary import Vocabulary, load_vocabulary

__all__ = ["Skill", "Vocabulary", "load_vocabulary", "skills_of"]
