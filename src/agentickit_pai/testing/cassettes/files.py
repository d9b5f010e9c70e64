"""A cassette as YAML. Users keep these files, so every later release must read this format."""

import re
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import Any, cast

import yaml
from pydantic import TypeAdapter, ValidationError

from . import FORMAT_KEY
from .exchanges import Cassette, Exchange
from .streams import summarise

_VERSION = 1
_CASSETTE = TypeAdapter(Cassette)
# YAML takes these for line breaks, unless they are escaped.
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")


def read(path: Path) -> Cassette:
    try:
        return parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("It is not UTF-8 text.") from None


def parse(text: str) -> Cassette:
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        raise ValueError(f"It has a merge conflict at line {len(text[: conflict.end()].splitlines())}.")
    try:
        document = yaml.load(text, _loader_for(text))
    except yaml.YAMLError as error:
        raise ValueError(f"It is not valid YAML: {error}") from None
    version = cast(dict[str, Any], document).get(FORMAT_KEY) if isinstance(document, dict) else None
    if version is None:
        raise ValueError(f'It has no "{FORMAT_KEY}" line, so it is empty or was written by another tool.')
    if version != _VERSION:
        raise ValueError(f"It is in format {version}, which needs a newer agentickit-pai.")
    try:
        return _CASSETTE.validate_python(document)
    except ValidationError as error:
        issue = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, issue['loc']))}: {issue['msg']}.") from None


def write(path: Path, cassette: Cassette) -> None:
    environment = dict(sorted(cassette.environment.items()))
    top = as_yaml({FORMAT_KEY: _VERSION, "versions": dict(cassette.versions), "environment": environment})
    text = "".join([top, "exchanges:\n", *map(_exchange, cassette.exchanges)])
    path.parent.mkdir(parents=True, exist_ok=True)
    # A run that is killed while it writes leaves the old cassette whole.
    draft = path.with_suffix(".tmp")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)


def as_yaml(value: object) -> str:
    """Text keeps its own lines and is never folded, so that a diff shows the line that changed."""
    text = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=float("inf"))
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def _exchange(exchange: Exchange) -> str:
    fields: dict[str, object] = {"in_teardown": True} if exchange.in_teardown else {}
    response = {name: value for name, value in asdict(exchange.response).items() if value or name != "cookies"}
    fields |= {"request": asdict(exchange.request), "response": response}
    if exchange.echoed:
        fields["echoed"] = dict(exchange.echoed)
    if exchange.user_lines:
        fields["user_lines"] = list(exchange.user_lines)
    return indent("".join(f"{line}\n" for line in summarise(exchange.response)), "# ") + as_yaml([fields])


def _loader_for(text: str) -> Any:
    """libyaml reads ten times as fast, but refuses half of a surrogate pair, which a provider's token can be."""
    return yaml.CSafeLoader if yaml.__with_libyaml__ and not re.search(r"\\uD[89A-F]", text) else yaml.SafeLoader


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> yaml.ScalarNode:
    style = '"' if _OTHER_BREAKS.search(text) else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
