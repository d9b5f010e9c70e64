"""An Office file as a zip of XML parts, which are changed before anydoc reads them."""

import io
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import IO, TypeAlias
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

Element: TypeAlias = etree._Element  # pyright: ignore[reportPrivateUsage]

# This is anydoc's own limit.
_MOST_PART_BYTES = 128 * 1024 * 1024
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
_NOT_READ = re.compile(r"/media/|^Pictures/")


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        self._names = {name.lower(): name for name in self._zip.namelist()}
        self._parsed: dict[str, Element] = {}
        self._replaced: dict[str, bytes] = {}

    @cached_property
    def main(self) -> str:
        return next(iter(self.related("", "officeDocument").values()))

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(name)

    def read(self, name: str) -> bytes:
        if self._zip.getinfo(name).file_size > _MOST_PART_BYTES:
            raise MemoryError
        return self._zip.read(name)

    def xml(self, name: str) -> Element:
        """Changes to it are kept."""
        if name not in self._parsed:
            self._parsed[name] = etree.fromstring(self.read(name), _PARSER)
        return self._parsed[name]

    def replace(self, name: str, data: bytes) -> None:
        self._replaced[name] = data

    def related(self, name: str, *kinds: str) -> dict[str, str]:
        """Returns the names of the parts of these kinds that a part refers to, by the ids that it uses for them."""
        folder, file = posixpath.split(name)
        links = self._names.get(posixpath.join(folder, "_rels", f"{file}.rels").lower())
        found: dict[str, str] = {}
        for link in self.xml(links) if links else ():
            target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))[1:].lower()
            if link.get("Type", "").rpartition("/")[2] in kinds and target in self._names:
                found[link.get("Id", "")] = self._names[target]
        return found

    def related_xml(self, name: str, *kinds: str) -> list[Element]:
        return [self.xml(each) for each in self.related(name, *kinds).values()]

    def to_bytes(self) -> bytes:
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for name in self._names.values():
                if name in self._replaced:
                    archive.writestr(name, self._replaced[name])
                elif name in self._parsed:
                    archive.writestr(name, etree.tostring(self._parsed[name], encoding="utf-8"))
                else:
                    archive.writestr(name, b"" if _NOT_READ.search(name) else self.read(name))
        return file.getvalue()


# Each format has two sets of namespaces, the usual and the strict, so these go by local names.


def every(element: Element, *names: str) -> list[Element]:
    return list(element.iter(*(f"{{*}}{name}" for name in names)))


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def children(element: Element | None, name: str) -> Iterator[Element]:
    return iter(()) if element is None else element.iterchildren(f"{{*}}{name}")


def attribute(element: Element | None, name: str) -> str | None:
    """Of two with that name, it returns the one with a namespace, which comes last."""
    if element is None:
        return None
    return next((value for key, value in sorted(element.items())[::-1] if key.rpartition("}")[2] == name), None)


def is_on(element: Element | None) -> bool:
    """A switch such as `<strike/>` is on unless its value says otherwise."""
    return element is not None and attribute(element, "val") not in ("0", "false", "off")


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def text_in(element: Element) -> str:
    paragraphs = every(element, "p") or [element]
    return " ".join("".join(text.text or "" for text in every(each, "t")) for each in paragraphs).strip()


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
