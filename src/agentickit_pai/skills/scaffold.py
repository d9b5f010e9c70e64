"""New folders and new skills. Nothing that an author wrote is overwritten or reformatted."""

import posixpath
import re
from pathlib import Path

from .files import read_source
from .folder import Folder, read_folder
from .layout import NAME_RULE, Kind, is_skill_name
from .markdown import read_lines
from .problems import SkillError
from .references import path_key
from .resolver import read_rows

_TABLE = ["| Trigger | Skill |", "| --- | --- |"]

_HOUSE_RULES = """\
<!--
House rules: what this app is for, and how its copilot behaves. The model gets them with every message.
Comments like this one are left out. `agentickit-pai prompt "hello"` shows what is sent.
-->

Keep replies short. When a tool can do what the user asks, use it.
"""

_RESOLVER = """\
<!--
A row brings its skill into the prompt once the user writes one of its triggers.
Rows under a heading "## Always-on" need no trigger. `agentickit-pai add-skill NAME` adds a skill and its row.
-->

## Skills

| Trigger | Skill |
| --- | --- |
"""

_SKILL = """\
---
name: {name}
description: Use when the user asks about "{words}".
{triggers}---

<!--
In the description, say what the skill does and when it applies: the model chooses a skill by it.
Below, give the steps, name the tools to call, and say what to avoid. Comments are left out of the prompt.
-->

Ask for any detail that is missing, then help the user with "{words}".
"""


def start_folder(root: Path) -> list[Path]:
    """Makes what is missing of a `.pilot/` folder, and returns the new files."""
    root.mkdir(parents=True, exist_ok=True)
    present = {path_key(path.name) for path in root.iterdir()}
    files = {"AGENTS.md": _HOUSE_RULES, "RESOLVER.md": _RESOLVER}
    return [_create(root, name, text) for name, text in files.items() if path_key(name) not in present]


def add_skill(root: Path, name: str) -> tuple[list[Path], list[Path]]:
    """Makes what is missing of a skill and its row. Returns the new files, and those that were added to."""
    if not is_skill_name(name):
        nearest = "-".join(re.findall(r"[^\W_]+", name.lower()))[:64].strip("-") or "refund-order"
        raise SkillError(f"{name!r} cannot name a skill. {NAME_RULE}, such as {nearest}.")
    root.mkdir(parents=True, exist_ok=True)
    folder = read_folder(root)
    folder.raise_if_unreadable()
    words = name.replace("-", " ")
    resolver = next((root / document.path for document in folder.of_kind(Kind.RESOLVER)), None)
    skills = folder.of_kind(Kind.SKILL)
    is_bare = bool(skills) and not any(path_key(skill.path).startswith("skills/") for skill in skills)

    created: list[Path] = []
    if not (path := _path_of(name, folder)):
        path = f"{name}/SKILL.md" if is_bare else f"skills/{name}/SKILL.md"
        triggers = f'triggers: ["{words}"]\n' if is_bare and not resolver else ""
        created.append(_create(root, path, _SKILL.format(name=name, words=words, triggers=triggers)))
    if (is_bare and not resolver) or any(route.path == path for route in folder.routes):
        return created, []
    if not resolver:
        created.append(resolver := _create(root, "RESOLVER.md", _RESOLVER))
    _add_row(resolver, f'"{words}"', f"`{path}`")
    return created, [] if resolver in created else [resolver]


def _path_of(name: str, folder: Folder) -> str | None:
    for skill in folder.of_kind(Kind.SKILL):
        if path_key(name) in (path_key(skill.name), path_key(posixpath.basename(posixpath.dirname(skill.path)))):
            return skill.path
    return None


def _create(root: Path, name: str, text: str) -> Path:
    path = root / name
    if not path.resolve().is_relative_to(root.resolve()):
        raise SkillError(f"{path} leads out of the skills folder through a link, so it was not written.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return path


def _add_row(resolver: Path, trigger: str, skill: str) -> None:
    """Adds to the table under "Skills", or starts one. Works on bytes, to keep the file's mark and line ends."""
    lines = resolver.read_bytes().splitlines(keepends=True)
    rows = read_rows(read_lines(read_source(resolver)))
    last = [row for row in rows if row.heading.casefold() == "skills" and not row.always_on and len(row.cells) > 1][-1:]
    if last:
        cells = [skill] + [""] * (len(last[0].cells) - 2)
        cells.insert(last[0].trigger_column or 0, trigger)
        at, added = last[0].line, [f"| {' | '.join(cells)} |"]
    else:
        gap = [""] if lines and lines[-1].strip() else []
        at, added = len(lines), [*gap, "## Skills", "", *_TABLE, f"| {trigger} | {skill} |"]
    ends = re.findall(rb"\r\n|\r|\n", b"".join(lines[:at]))
    end = ends[-1] if ends else b"\n"
    if at and not lines[at - 1].endswith((b"\r", b"\n")):
        added.insert(0, "")
    lines[at:at] = [line.encode() + end for line in added]
    extended = [line.decode("utf-8-sig").rstrip("\r\n") for line in b"".join(lines).splitlines()]
    if not any(skill in row.cells for row in read_rows(read_lines(extended))):
        raise SkillError(f"{resolver} ends inside a code block, where a row would do nothing. Close it and try again.")
    resolver.write_bytes(b"".join(lines))
