"""An OpenAPI document: whether it is one, and what its references point at. Nothing here fetches anything."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, cast
from urllib.parse import urlsplit

import yaml

from ..json_values import Json, as_object
from ..schemas.tree import at_pointer

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
# These hold the app's own values, in which "$ref" is only a word.
_VALUES = ("const", "default", "enum", "example", "examples")
_MOST_VALUES = 3_000_000


class DocumentError(ValueError):
    """The toolset cannot be made from this document."""


class LeftOut(Exception):
    """One operation cannot be a tool. The message completes the sentence "It is left out, because it …"."""


class _Yaml(yaml.SafeLoader):
    """OpenAPI's YAML holds only what JSON can, so `2027-01-02` and `no` are text."""

    def construct_boolean(self, node: yaml.ScalarNode) -> object:
        return {"true": True, "false": False}.get(node.value.lower(), node.value)

    def compose_document(self) -> yaml.Node | None:
        @cache
        def size(node: yaml.Node) -> int:
            if isinstance(node, yaml.MappingNode):
                return 1 + sum(size(value) for _, value in node.value)
            return 1 + sum(map(size, node.value)) if isinstance(node, yaml.SequenceNode) else 1

        if (root := super().compose_document()) and size(root) > _MOST_VALUES:
            raise ValueError("It is too large once its aliases are unfolded.")
        return root


_Yaml.add_constructor("tag:yaml.org,2002:timestamp", _Yaml.construct_scalar)
_Yaml.add_constructor("tag:yaml.org,2002:bool", _Yaml.construct_boolean)


class Document:
    def __init__(self, content: object, source: str) -> None:
        """`content` is JSON or YAML, as bytes or already parsed. `source` names it in errors."""
        self._source = source
        self._root = self._parse(content)
        version = self._root.get("openapi")
        if "swagger" in self._root:
            raise self._error("swagger", "This is Swagger 2. Convert it to OpenAPI 3.0 or 3.1.")
        if not str(version).startswith("3."):
            raise self._error("openapi", f'It must be a version such as "3.1.0", not {version!r:.40}.')
        if type(self._root.get("paths")) is not dict:
            raise self._error("paths", "It must be an object that holds the API's paths.")
        for place, reference in _references(self._root):
            if not reference.startswith("#"):
                raise self._error(place, f"The $ref {reference!r:.200} leaves the document. Bundle it into one file.")

    @property
    def prefix(self) -> str:
        """A mounted app names its mount as a server with no host. Any other server is somewhere that we do not call."""
        for server in as_list(self._root.get("servers"))[:1]:
            url = urlsplit(str(as_object(server).get("url", "")))
            if not url.netloc and url.path.startswith("/") and "{" not in url.path:
                return url.path.rstrip("/")
        return ""

    @property
    def key_headers(self) -> set[str]:
        schemes = map(as_object, as_object(as_object(self._root.get("components")).get("securitySchemes")).values())
        return {str(scheme.get("name")).lower() for scheme in schemes if scheme.get("in") == "header"}

    def operations(self) -> Iterator[tuple[str, str, Json]]:
        """Yields each one's method, path and fields, with the parameters that its path declares first among its own."""
        for path, item in self._root["paths"].items():
            if path.startswith("x-"):
                continue
            try:
                item = self.resolve(item)
            except LeftOut as reason:
                raise self._error(f"paths.{path}", f"It {reason}.") from None
            for method in (key for key in item if key in _METHODS):
                fields = dict(as_object(item[method]))
                fields["parameters"] = [*as_list(item.get("parameters")), *as_list(fields.get("parameters"))]
                yield method.upper(), path, fields

    def resolve(self, node: object) -> Mapping[str, Any]:
        """Follows the references of a path, a parameter, a body or a response."""
        seen: set[str] = set()
        while isinstance(reference := as_object(node).get("$ref"), str):
            if reference in seen:
                raise LeftOut(f"has a $ref that points at itself: {reference}")
            seen.add(reference)
            node = self.target(reference)
        return as_object(node)

    def target(self, reference: str) -> Any:
        if (node := at_pointer(self._root, reference)) is None:
            raise LeftOut(f"has a $ref that points at nothing: {reference}")
        return node

    def _parse(self, content: object) -> Json:
        try:
            if isinstance(content, bytes):
                try:
                    content = json.loads(content)
                except ValueError:
                    content = yaml.load(content, _Yaml)
            # This makes plain JSON of a framework's own mappings, lazy translations and numeric keys.
            root = json.loads(json.dumps(content, default=str))
        except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
            raise DocumentError(f"{self._source} cannot be read as JSON or YAML: {error}") from error
        if type(root) is not dict:
            holds = "is empty" if root is None else f"begins with {root!r:.60}"
            raise DocumentError(f"{self._source} is not an OpenAPI document. It {holds}.")
        return cast(Json, root)

    def _error(self, place: str, message: str) -> DocumentError:
        return DocumentError(f"{self._source}, at {place}: {message}")


def as_list(value: object) -> list[Any]:
    return cast(list[Any], value) if type(value) is list else []


def _references(root: Json) -> Iterator[tuple[str, str]]:
    pending: list[tuple[str, object]] = [("", root)]
    for place, node in pending:
        for key, value in as_object(node).items() or enumerate(as_list(node)):
            if key == "$ref" and isinstance(value, str):
                yield place.removeprefix("."), value
            elif type(value) in (dict, list) and (key not in _VALUES or place.endswith((".responses", ".properties"))):
                pending.append((f"{place}.{key}", value))
