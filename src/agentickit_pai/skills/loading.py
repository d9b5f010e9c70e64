"""When the folder is read: once, or again after each edit."""

import os
from collections.abc import Callable
from pathlib import Path

from .files import list_files
from .folder import DEFAULT_FOLDER, Folder, read_folder
from .problems import Severity, SkillError
from .selection import Skills, logger


def open_skills(pilot: str | os.PathLike[str] | None, *, budget: int, live: bool) -> Callable[[], Skills] | None:
    """A function that gives a request its skills, or None when there is no folder and none is awaited."""
    if pilot == "" or not isinstance(pilot, str | os.PathLike | None):  # pyright: ignore[reportUnnecessaryIsInstance]
        raise SkillError(f"pilot={pilot!r} names no folder. Give its path, or load_pilot_protocol=False to read none.")
    root = Path(DEFAULT_FOLDER if pilot is None else pilot).expanduser().absolute()
    if live:
        return _LiveSkills(root, budget, optional=pilot is None)
    if pilot is None and not os.path.lexists(root):
        return None
    skills = _load(root, budget)
    return lambda: skills


def _load(root: Path, budget: int) -> Skills:
    folder = read_folder(root)
    folder.raise_if_unreadable()
    if not folder.documents:
        logger.warning("%s has no AGENTS.md, instructions or skills, so the model gets nothing from it.", root)
    for problem in folder.problems:
        if problem.severity is Severity.ERROR:
            logger.warning("%s", problem)
    return Skills(folder, budget=budget)


class _LiveSkills:
    def __init__(self, root: Path, budget: int, *, optional: bool) -> None:
        self._root = root
        self._budget = budget
        self._optional = optional
        self._listing = list_files(root)
        self._skills = self._load()

    def __call__(self) -> Skills:
        listing = list_files(self._root)
        if listing != self._listing:
            self._listing = listing
            try:
                self._skills = self._load()
            except SkillError as error:
                logger.warning("%s\nThe skills stay as they were until this is fixed.", error)
        return self._skills

    def _load(self) -> Skills:
        if self._optional and not os.path.lexists(self._root):
            return Skills(Folder(self._root, {}), budget=self._budget)
        return _load(self._root, self._budget)
