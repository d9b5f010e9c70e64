"""Translates tools' names and arguments between the run's form and a provider's."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any, cast

from pydantic_ai import ModelMessage, ToolAvailabilityDeltaPart, ToolCallPart, ToolReturnPart
from pydantic_ai.messages import NativeToolSearchReturnPart, ToolSearchReturnPart

from ...json_values import as_object
from .normalize import plain_name
from .tool_rules import ToolRules

_LONGEST_NAME = 64
_DIGEST_BYTES = 4


class ToolAliases:
    """The same tools always get the same aliases, so nothing is stored and the provider's cache holds."""

    def __init__(self, names: Collection[str], wrapped: Collection[str], rules: ToolRules) -> None:
        self._rules = rules
        self._wrapped = wrapped
        plain = {name: _plain(name) for name in names if not rules.takes_name(name)}
        uses = Counter([*names, *plain.values()])
        self._aliases = {name: alias if uses[alias] == 1 else _unique(name) for name, alias in plain.items()}
        self._names = {alias: name for name, alias in self._aliases.items()}

    def are_needed_for(self, messages: Sequence[ModelMessage]) -> bool:
        """A chat may also hold calls of a tool that is gone."""
        called = {part.tool_name for message in messages for part in message.parts if isinstance(part, ToolCallPart)}
        return bool(self._aliases or self._wrapped) or not all(map(self._rules.takes_name, called))

    def alias(self, name: str) -> str:
        return self._aliases.get(name) or (name if self._rules.takes_name(name) else _plain(name))

    def is_wrapped(self, alias: str) -> bool:
        return self._name(alias) in self._wrapped

    def in_messages(self, messages: Sequence[ModelMessage]) -> list[ModelMessage]:
        return [
            replace(message, parts=[_renamed(self._wrap(part), self.alias) for part in message.parts])
            for message in messages
        ]

    def undo(self, part: Any) -> Any:
        part = _renamed(part, self._name)
        if not (call := self._wrapped_call(part)):
            return part
        arguments = call.args_as_dict()
        # What the model did not wrap is checked as it is, against the tool's own schema.
        is_wrapped = arguments.keys() == {"value"} and isinstance(arguments["value"], dict)
        return replace(call, args=arguments["value"]) if is_wrapped else call

    def _name(self, alias: str) -> str:
        return self._names.get(alias, alias)

    def _wrap(self, part: Any) -> Any:
        call = self._wrapped_call(part)
        return replace(call, args={"value": call.args_as_dict()}) if call else part

    def _wrapped_call(self, part: object) -> ToolCallPart | None:
        is_wrapped = isinstance(part, ToolCallPart) and part.tool_name in self._wrapped
        return cast(ToolCallPart, part) if is_wrapped else None


def _renamed(part: Any, rename: Callable[[str], str]) -> Any:
    if isinstance(part, ToolSearchReturnPart | NativeToolSearchReturnPart):
        content = as_object(part.content)
        found = [{**tool, "name": rename(tool["name"])} for tool in content.get("discovered_tools", ())]
        return replace(part, content={**content, "discovered_tools": found}) if found else part
    if isinstance(part, ToolAvailabilityDeltaPart):
        return replace(part, tools_added=[rename(name) for name in part.tools_added])
    if isinstance(part, ToolCallPart | ToolReturnPart) and (name := rename(part.tool_name)) != part.tool_name:
        return replace(cast(Any, part), tool_name=name)
    return cast(Any, part)


def _plain(name: str) -> str:
    """Returns a name that every provider accepts."""
    return plain_name(re.sub(r"^(?=[0-9-])", "_", name))


def _unique(name: str) -> str:
    digest = blake2b(name.encode(errors="replace"), digest_size=_DIGEST_BYTES).hexdigest()
    return f"{_plain(name)[: _LONGEST_NAME - len(digest) - 1]}_{digest}"
