"""Which of a document's operations are tools, what each is called, and which ask first."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from hashlib import sha256
from urllib.parse import unquote

from ..json_values import Json
from .django_routes import django_route_at
from .document import Document, DocumentError, LeftOut, as_list
from .operations import Operation, read_operation
from .paths import Route, Routes
from .schemas import Schemas

_LONGEST_NAME = 64
_LONGEST_TITLE = 120
_LONGEST_DESCRIPTION = 1_000
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


@dataclass(frozen=True)
class Selection:
    include: Sequence[str]
    exclude: Sequence[str]
    unasked: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    title: str
    description: str
    asks: bool
    operation: Operation


@dataclass(frozen=True, eq=False)
class _Listed:
    method: str
    route: Route
    fields: Json

    def __str__(self) -> str:
        return f"{self.method} {self.route.template}"

    def text(self, key: str) -> str:
        return value.strip() if isinstance(value := self.fields.get(key), str) else ""

    @property
    def labels(self) -> list[str]:
        """An entry of `include` may name it by any of these."""
        tags = map(str, as_list(self.fields.get("tags")))
        return [label for label in (*tags, self.text("operationId"), str(self)) if label]

    @property
    def id(self) -> str:
        return self.text("operationId") or str(self).lower()


class Catalog:
    def __init__(
        self,
        document: Document,
        selection: Selection,
        unlisted: Collection[Route],
        *,
        prefix: str,
        base_path: str,
        is_in_process: bool,
    ) -> None:
        """Paths are called under the base URL's path, or else under `prefix`. `unlisted` has the app's own routes."""
        listed = [_Listed(method, Route(path, [method]), fields) for method, path, fields in document.operations()]
        included = _matching("include", selection.include, listed) - _matching("exclude", selection.exclude, listed)
        unasked = _matching("unasked", selection.unasked, listed)
        # A base URL may end in what the document's own paths begin with.
        is_in_the_paths = all(each.route.template.startswith(f"{base_path}/") for each in included)
        self.prefix = ("" if is_in_the_paths else base_path) if base_path else prefix
        self.key_headers = frozenset(document.key_headers)
        route_at = partial(django_route_at, self.prefix) if is_in_process else None
        self.routes = Routes([*(each.route for each in listed), *unlisted], route_at)
        self.entries: list[Entry] = []
        self.left_out: dict[str, str] = {}
        schemas, names = Schemas(document), _names_of(listed)
        for each in filter(included.__contains__, listed):
            try:
                if not each.route.template.startswith("/") or re.search(r"[?#]|/\.\.?(/|$)", each.route.template):
                    raise LeftOut("has no plain path")
                operation = read_operation(document, schemas, each.method, each.route, each.fields)
            except Exception as error:
                # A document can be malformed in any place, and that must cost only this operation.
                self.left_out[str(each)] = str(error) if isinstance(error, LeftOut) else f"is malformed: {error!r}"
                continue
            title, asks = _title_of(each), each.method != "GET" and each not in unasked
            description = f"{_description_of(each, title)}\n{operation.body.advice if operation.body else ''}".strip()
            self.entries.append(
                Entry(name=names[each], title=title, description=description, asks=asks, operation=operation)
            )
        self.path_names = {name for entry in self.entries for name in entry.operation.route.names}
        self._by_shape: dict[str, list[Entry]] = {}
        self._by_last_segment: dict[str, list[Entry]] = {}
        for entry in self.entries:
            shape = entry.operation.route.shape
            self._by_shape.setdefault(shape, []).append(entry)
            self._by_last_segment.setdefault(shape.rpartition("/")[2], []).append(entry)

    def read_of(self, shape: str) -> Operation | None:
        """Returns the included GET whose path has this shape."""
        operations = (entry.operation for entry in self._by_shape.get(shape, ()))
        return next((operation for operation in operations if operation.method == "GET"), None)

    def read_at(self, encoded_path: str) -> Operation | None:
        """Returns the included GET that this path reaches."""
        path = unquote(encoded_path)
        for operation in (entry.operation for entry in self.entries if entry.operation.method == "GET"):
            route = operation.route
            if route.values_in(path) is not None and self.routes.is_only_for(route, "GET", path):
                return operation
        return None

    def names_at(self, paths: Collection[str]) -> set[str]:
        """Returns the tools that have one of these paths. One whose path ends in a parameter only resembles it."""
        return {
            entry.name
            for path in {path.removeprefix(self.prefix) for path in paths}
            for entry in self._by_last_segment.get(path.rstrip("/").rpartition("/")[2], ())
            if entry.operation.route.values_in(path) is not None
        }


def _matching(option: str, entries: Sequence[str], listed: Sequence[_Listed]) -> set[_Listed]:
    by_label: dict[str, list[_Listed]] = {}
    for each in listed:
        for label in each.labels:
            by_label.setdefault(label, []).append(each)
    matched: set[_Listed] = set()
    for entry in entries:
        text = re.sub(r"^(\w+) +(?=/)", lambda method: f"{method[1].upper()} ", entry.strip())
        pattern = re.compile(".*".join(map(re.escape, text.removesuffix("/").split("*"))) + "/?")
        if not (labels := [*filter(pattern.fullmatch, by_label)]):
            close = " or ".join(map(repr, get_close_matches(entry, by_label, cutoff=0.5)))
            fix = f"Did you mean {close}?" if close else 'Give a tag, an operation id or "METHOD /path".'
            raise DocumentError(f"ApiToolset's `{option}` has {entry!r}, which matches no operation. {fix}")
        matched.update(each for label in labels for each in by_label[label])
    return matched


def _names_of(listed: Sequence[_Listed]) -> dict[_Listed, str]:
    """A waiting call is stored by its tool's name, so a name never depends on the operations' order."""
    plain = {each: re.sub(r"[^A-Za-z0-9_-]+", "_", each.id).strip("_") for each in listed}
    plain = {each: name if name[:1].isalpha() else f"{each.method.lower()}_{name}" for each, name in plain.items()}
    counts = Counter(plain.values())
    return {
        each: name
        if counts[name] == 1 and len(name) <= _LONGEST_NAME
        else f"{name[: _LONGEST_NAME - 9]}_{sha256(str(each).encode()).hexdigest()[:8]}"
        for each, name in plain.items()
    }


def _title_of(listed: _Listed) -> str:
    """Litestar's summary is a function's name in one word, and drf-spectacular writes none."""
    summary = " ".join(listed.text("summary").split())
    if " " not in summary:
        summary = " ".join(_WORD.findall(summary or listed.id)).capitalize() or str(listed)
    return summary[:_LONGEST_TITLE]


def _description_of(listed: _Listed, title: str) -> str:
    description = listed.text("description")[:_LONGEST_DESCRIPTION]
    if description.casefold().startswith(title.casefold()):
        return description
    return f"{title}\n\n{description}".strip()
