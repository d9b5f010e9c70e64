"""A skills folder, read into memory, with everything that is wrong in it."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .files import File, list_files, read_source
from .front_matter import FrontMatter, read_front_matter
from .layout import Kind, Layout
from .markdown import Line, first_paragraph, join_lines, read_lines
from .problems import Problem, Severity, SkillError, UnreadableError
from .references import Paths, path_key
from .resolver import Route, read_routes
from .triggers import Trigger

DEFAULT_FOLDER = Path(".pilot")

# A further file reaches the model whole, and a larger one would crowd the chat out of its context.
_FURTHER_FILE_BYTES = 256_000
_BORROWED_DESCRIPTION = 200


@dataclass(frozen=True)
class Document:
    kind: Kind
    path: str
    name: str
    """What the model passes to `read_skill`."""
    text: str
    refers_to: tuple[str, ...]
    description: str
    front_matter: FrontMatter


@dataclass(frozen=True)
class Folder:
    root: Path
    documents: dict[str, Document]
    """By path, in the order of their kinds."""
    routes: tuple[Route, ...] = ()
    problems: tuple[Problem, ...] = ()

    def of_kind(self, *kinds: Kind) -> list[Document]:
        return [document for document in self.documents.values() if document.kind in kinds]

    def triggers(self) -> list[Trigger]:
        skills = {skill.path: skill for skill in self.of_kind(Kind.SKILL)}
        routed = [Trigger(text, route.path) for route in self.routes if route.path in skills for text in route.triggers]
        return routed + [Trigger(text, path) for path, skill in skills.items() for text in skill.front_matter.triggers]

    def raise_if_unreadable(self) -> None:
        if fatal := [problem for problem in self.problems if problem.severity is Severity.FATAL]:
            raise SkillError("\n".join(map(str, fatal)))


def read_folder(root: Path) -> Folder:
    if not root.is_dir():
        found = "is a file, not a folder" if root.exists() else "does not exist"
        raise SkillError(f"The skills folder {root} {found}. Correct the path, or make one with `agentickit-pai init`.")
    return _Reader(root).read()


class _Source(NamedTuple):
    kind: Kind
    front_matter: FrontMatter
    lines: list[Line]


class _Reader:
    def __init__(self, root: Path) -> None:
        listing = list_files(root)
        self._root = root
        self._files = [entry for entry in listing if isinstance(entry, File)]
        self._problems = [entry for entry in listing if isinstance(entry, Problem)]
        self._layout = Layout(file.path for file in self._files)
        self._paths = Paths(file.path for file in self._files)
        self._sources: dict[str, _Source] = {}

    def read(self) -> Folder:
        for file in self._files:
            self._read_file(file)
        documents = sorted(map(self._document, self._sources), key=lambda document: document.kind.value)
        skills = [document for document in documents if document.kind is Kind.SKILL]
        self._refuse_shared_names(skills)
        resolvers = [document.path for document in documents if document.kind is Kind.RESOLVER]
        routes = [route for resolver in resolvers for route in self._routes(resolver, skills)]
        by_path = {document.path: document for document in documents}
        return Folder(self._root, by_path, tuple(routes), tuple(dict.fromkeys(self._problems)))

    def _read_file(self, file: File) -> None:
        kind = self._layout.kind(file.path)
        if kind is None:
            if remedy := self._layout.misplaced(file.path):
                self._report(Severity.ERROR, file.path, 1, remedy)
            return
        if kind is Kind.FURTHER and file.size > _FURTHER_FILE_BYTES:
            return
        is_markdown = file.path.lower().endswith(".md")
        try:
            source = read_source(self._root / file.path)
            front_matter = read_front_matter(source) if kind is Kind.SKILL else FrontMatter()
            if is_markdown:
                lines = read_lines(source, skip=front_matter.length)
            else:
                lines = [Line(number, text, fenced=True) for number, text in enumerate(source, 1)]
            self._sources[file.path] = _Source(kind, front_matter, lines)
        except UnreadableError as error:
            # Skills carry pictures and fonts too. Those matter only if something refers to them.
            if is_markdown:
                self._report(Severity.FATAL, file.path, error.line, str(error))

    def _document(self, path: str) -> Document:
        kind, front_matter, lines = self._sources[path]
        name, description = path, ""
        if folder := self._layout.skill_folder(path):
            skill = self._sources.get(self._layout.skills[folder])
            name = (skill and skill.front_matter.name) or posixpath.basename(folder)
            name += "" if kind is Kind.SKILL else path.removeprefix(folder)
        if kind is Kind.SKILL:
            description = front_matter.description or shorten(first_paragraph(lines), _BORROWED_DESCRIPTION)
        return Document(kind, path, name, join_lines(lines), self._references(path, lines), description, front_matter)

    def _references(self, path: str, lines: list[Line]) -> tuple[str, ...]:
        if not path.lower().endswith(".md"):
            return ()
        found: list[str] = []
        skill_folder = self._layout.skill_folder(path)
        for line in lines:
            for mention in self._paths.mentions(line.text, source=path, skill_folder=skill_folder):
                readable = [target for target in mention.targets if target in self._sources]
                found += readable
                # A path in a code block is as likely to be an example.
                if readable or line.fenced:
                    continue
                if not mention.targets:
                    message = f"{mention.written} is not in the skills folder. Correct the path, or add the file."
                    self._report(Severity.ERROR, path, line.number, message)
                elif self._layout.kind(mention.targets[0]) is not Kind.SKILL:
                    message = (
                        f"The model cannot read {mention.written}. It reads conventions, and UTF-8 text of up to "
                        f"{_FURTHER_FILE_BYTES // 1000} kB in a skill's own folder."
                    )
                    self._report(Severity.ADVICE, path, line.number, message)
        return tuple(target for target in dict.fromkeys(found) if target != path)

    def _routes(self, resolver: str, skills: list[Document]) -> Iterator[Route]:
        names = {path_key(name): skill.path for skill in skills for name in (skill.name, posixpath.dirname(skill.path))}
        for route in read_routes(self._sources[resolver].lines, self._paths, names):
            if route.path:
                yield route
            else:
                message = "This row points at no skill. Write its path in the next cell: `skills/<name>/SKILL.md`."
                self._report(Severity.ERROR, resolver, route.line, message)

    def _refuse_shared_names(self, skills: list[Document]) -> None:
        counts = Counter(path_key(skill.name) for skill in skills)
        for skill in skills:
            if counts[path_key(skill.name)] > 1:
                message = f'Another skill is also named "{skill.name}". Give each a name of its own.'
                self._report(Severity.FATAL, skill.path, skill.front_matter.name_line, message)

    def _report(self, severity: Severity, path: str, line: int, message: str) -> None:
        self._problems.append(Problem(severity, self._root / path, line, message))


def shorten(text: str, length: int) -> str:
    # Not `textwrap.shorten`, which leaves nothing of a sentence that is written without spaces.
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
