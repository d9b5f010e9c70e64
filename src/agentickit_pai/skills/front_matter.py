"""The front matter of a SKILL.md: YAML, as written by people who have not read YAML's rules."""

import re
import textwrap
from dataclasses import dataclass
from typing import cast

from ..json_values import whole_characters
from .problems import UnreadableError
from .triggers import split_triggers, unquote

KEYS = ("name", "description", "triggers", "tools", "allowed-tools", "mutating")
# Claude Code's. It loads a skill whatever they hold, so no value of theirs is a fault.
OTHER_KEYS = ("when-to-use", "disable-model-invocation", "user-invocable")

# Editors that curl quotes also turn three hyphens into a dash.
_FENCE = r"(?:-{3,}|[-–]*—[-–—]*)"
_KEY = re.compile(r"""["']?([\w$][\w ./-]*?)["']?\s*[:：]\s*(.*)""")
_BLOCK_TEXT = re.compile(r"[|>][-+\d]*\s*(#.*)?")
_COMMENT = re.compile(r"(^|\s)#\s.*")
_BULLET = re.compile(r"^\s*[-–—•]")
_NOT_YAML_PUNCTUATION = re.compile(r"[“„«「，、،]")
_OPENING_LINES = 10
_CLOSERS = {"[": "]", "{": "}", '"': '"', "'": "'"}
_TRUE = ("true", "yes", "on", "1")
_FALSE = ("false", "no", "off", "0")
# A name, and perhaps a rule in brackets that has spaces, commas and brackets of its own: Bash(git add:*).
_TOOL = re.compile(r"[\w*][\w*.:/@-]*(?:\((?:[^()]|\([^()]*\))*\))?")


@dataclass(frozen=True)
class FrontMatter:
    name: str = ""
    name_line: int = 1
    description: str = ""
    when_to_use: str = ""
    triggers: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    mutating: bool = False
    model_invocable: bool = True
    user_invocable: bool = True
    ignored: tuple[tuple[str, int], ...] = ()
    """Every other key, with its line."""
    length: int = 0
    """How many of the file's lines it takes."""


@dataclass
class _Entry:
    """One key. Each is parsed alone, so that prose in one value cannot spoil the others."""

    key: str
    line: int
    lines: list[str]

    def value(self) -> object:
        first, *rest = self.lines
        written = "\n".join(self.lines).strip()
        if first and first[0] not in "[{\"'#" and not _BLOCK_TEXT.fullmatch(first):
            # In prose, a colon or a "#1" is part of the sentence.
            first = first if self.key == "description" else _COMMENT.sub("", first)
            return "\n".join([first, *(line for line in rest if not line.lstrip().startswith("#"))]).strip()
        import yaml

        try:
            # The base loader keeps every scalar as text: the trigger `no` is a word, and `1.10` a version.
            return yaml.load("\n".join([f"key: {first}", *rest]), yaml.BaseLoader)["key"]
        except (yaml.YAMLError, ValueError, OverflowError) as error:  # The last two for an escape that is no character.
            closer = _CLOSERS.get(first[:1])
            if closer and closer not in written[1:]:
                raise self.error(f"opens with {first[0]} and has no closing {closer}.") from error
            if not first and self.key != "description":
                mark = getattr(error, "problem_mark", None)
                raise UnreadableError(
                    self.line + min(mark.line if mark else 0, len(rest)),
                    f'"{self.key}" is not valid YAML. Give each item a line of its own, indented alike: - "an item"',
                ) from error
            # Prose that happens to start with a quotation or a bracket, or on the next line.
            return "\n".join(rest) if _BLOCK_TEXT.fullmatch(first) else written

    def text(self) -> str:
        value = self.value()
        if isinstance(value, dict) and not self.lines[0] and self.key == "description":
            value = " ".join(self.lines)
        if not isinstance(value, str):
            raise self.error("must be text. Put it in double quotes.")
        return _plain(value)

    def items(self) -> list[str]:
        value = self.value()
        written = " ".join(_COMMENT.sub("", line) for line in self.lines).strip()
        if written.startswith("[") and _NOT_YAML_PUNCTUATION.search(written):
            return split_triggers(written.strip("[]"))
        if isinstance(value, str):
            # `"a", "b"`, `a, b` and lines with any kind of bullet are lists to anyone but YAML.
            return [item for line in self._bare_lines() for item in split_triggers(line)]
        items = cast("list[object]", value) if isinstance(value, list) else [value]
        texts = [_plain(item) for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            raise self.error('must be a list of text, such as ["one", "another"]. Quote an item that has a colon.')
        return [text for text in texts if text]

    def loose_text(self) -> str:
        """The value without YAML's rules, which cannot fail."""
        return _plain(" ".join(unquote(line.strip()) for line in self._bare_lines()))

    def tool_names(self) -> list[str]:
        return _TOOL.findall(" ".join(self._bare_lines()))

    def _bare_lines(self) -> list[str]:
        lines = self.lines[1:] if _BLOCK_TEXT.fullmatch(self.lines[0]) else self.lines
        return [_BULLET.sub("", _COMMENT.sub("", line)) for line in lines]

    def error(self, message: str) -> UnreadableError:
        return UnreadableError(self.line, f'"{self.key}" {message}')


def _plain(value: str) -> str:
    # JSON escapes an emoji as two halves. PyYAML leaves them apart, and no provider could be sent that.
    return unquote(" ".join(whole_characters(value).split()))


def read_front_matter(lines: list[str]) -> FrontMatter:
    start = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if not re.fullmatch(_FENCE, lines[start].strip()):
        _refuse_misplaced(lines[: start + _OPENING_LINES])
        return FrontMatter()
    indent = len(lines[start]) - len(lines[start].lstrip())
    fence = re.compile(rf"\s{{0,{indent + 1}}}({_FENCE}|\.\.\.)\s*")
    end = next((at for at in range(start + 1, len(lines)) if fence.fullmatch(lines[at])), None)
    if end is None:
        raise UnreadableError(start + 1, "The front matter that starts here never ends. Add a line of --- after it.")

    entries = _entries(lines[start + 1 : end], first_line=start + 2)
    name, description, triggers, tools, allowed_tools, mutating, when_to_use, not_for_model, for_user = (
        entries.get(key, _Entry(key, 1, [""])) for key in KEYS + OTHER_KEYS
    )
    if "\n" in str(name.value()).strip():
        raise UnreadableError(name.line + 1, "This line is indented, which makes it part of the name. Unindent it.")
    if mutating.text().lower() not in (*_TRUE, *_FALSE, ""):
        raise mutating.error("must be true or false.")
    return FrontMatter(
        name=name.text(),
        name_line=name.line,
        description=description.text(),
        when_to_use=when_to_use.loose_text(),
        triggers=tuple(triggers.items()),
        tools=tuple(dict.fromkeys(tools.items() + allowed_tools.tool_names())),
        mutating=mutating.text().lower() in _TRUE,
        model_invocable=not_for_model.loose_text().lower() in (*_FALSE, ""),
        user_invocable=for_user.loose_text().lower() not in _FALSE,
        ignored=tuple((key, entry.line) for key, entry in entries.items() if key not in KEYS + OTHER_KEYS),
        length=end + 1,
    )


def _refuse_misplaced(opening: list[str]) -> None:
    """Below a title, or in the code block that it was copied with, front matter would pass for the skill's text."""
    if any(re.fullmatch(_FENCE, line.strip()) for line in opening):
        for number, line in enumerate(opening, 1):
            if line.startswith(("name:", "description:", "triggers:")):
                raise UnreadableError(number, "Front matter must come first in the file, between two lines of ---.")


def _entries(lines: list[str], first_line: int) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    entry = None
    # YAML refuses tabs and no-break spaces as indentation, and nobody can see that they are there.
    block = textwrap.dedent("\n".join(lines).replace("\xa0", " ").expandtabs(2))
    for number, line in enumerate(map(str.rstrip, block.split("\n")), first_line):
        if match := _KEY.fullmatch(line):
            entry = _Entry(match[1].lower().replace("_", "-"), number, [match[2]])
            if entries.setdefault(entry.key, entry) is not entry and entry.key in KEYS:
                raise entry.error(f"is already set on line {entries[entry.key].line}. Keep one of the two.")
        elif entry and line[:1] in " -–—•#]}":
            entry.lines.append(line)
        elif line and not line.lstrip().startswith("#"):
            raise UnreadableError(number, 'Expected "key: value". If this line continues the one above, indent it.')
    return entries
