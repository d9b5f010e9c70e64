"""Skills: a folder of Markdown that teaches the copilot, put before the model by need and within a budget."""

from .loading import open_skills
from .problems import SkillError
from .selection import Selection, Skills

__all__ = ["Selection", "SkillError", "Skills", "open_skills"]
