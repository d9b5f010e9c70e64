"""The conversation in a request to a model, in any provider's format: the user's messages and the calls."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self, cast

from ...json_values import Json, as_object
from .exchanges import Request

_Message = Mapping[str, Any]

# Each tuple has the names that the providers give to one thing.
_MESSAGES = ("messages", "input", "contents")
_BLOCKS = ("content", "parts")
_ARGUMENTS = ("arguments", "input", "args")
_FILE_DATA = ("data", "url", "image_url", "document_url", "file_data")


@dataclass(frozen=True)
class Conversation:
    messages: Sequence[_Message]
    """All but the system prompt."""

    @classmethod
    def of(cls, request: Request) -> Self | None:
        """None unless the request names a model and holds a chat."""
        body = as_object(request.body)
        messages = [as_object(message) for name in _MESSAGES for message in _list(body.get(name))]
        # A request that goes on from an earlier response may hold only results.
        is_chat = any(each.get("role") == "user" or each.get("type") == "function_call_output" for each in messages)
        if not (is_chat and ("model" in body or "/model" in request.path)):
            return None
        return cls([message for message in messages if message.get("role") not in ("system", "developer")])

    @property
    def user_lines(self) -> list[str]:
        """Every line that is sent in the user's name, whoever wrote it."""
        return _lines_of(self.messages)

    def find(self, lines: Iterable[str]) -> list[str]:
        """The lines that it holds anywhere outside the model's own replies."""
        text = "\n".join(_strings([message for message in self.messages if not _is_the_models(message)]))
        # A tool's result may be JSON inside a string.
        return [line for line in lines if line in text or json.dumps(line, ensure_ascii=False)[1:-1] in text]

    def outline(self, lines: Collection[str]) -> list[Json]:
        """The calls and the files, and of all the text only `lines`, each in its turn."""
        steps: list[Json] = []
        for is_the_models, group in groupby(self.messages, _is_the_models):
            messages = list(group)
            if is_the_models:
                steps.append({"calls": list(_calls_in(messages))})
            else:
                steps.append({"user": [*_files_of(messages), *(line for line in _lines_of(messages) if line in lines)]})
        # A reason for declining stands inside a result's line, and a message inside a line of a summary's prompt.
        return [*steps, {"quoted": self.find(sorted({*lines} - {*self.user_lines}))}]


def lines_in(texts: Iterable[str]) -> list[str]:
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]


def _is_the_models(message: _Message) -> bool:
    if "role" in message:
        return message["role"] in ("assistant", "model")
    # In OpenAI's Responses, a call and its result have a type and no role.
    return not str(message.get("type")).endswith("_output")


def _user_blocks(messages: Iterable[_Message]) -> Iterator[_Message]:
    for message in messages:
        if message.get("role") != "user":
            continue
        if isinstance(message.get("content"), str):
            yield {"text": message["content"]}
        for block in (as_object(block) for name in _BLOCKS for block in _list(message.get(name))):
            # Anthropic and Google send a tool's result in the user's name.
            if block.get("type") != "tool_result" and "functionResponse" not in block:
                yield block


def _lines_of(messages: Iterable[_Message]) -> list[str]:
    return lines_in(str(block.get("text", "")) for block in _user_blocks(messages))


def _files_of(messages: Iterable[_Message]) -> list[Json]:
    objects = _objects(list(_user_blocks(messages)))
    return [{"file": each[name]} for each in objects for name in _FILE_DATA if isinstance(each.get(name), str)]


def _calls_in(messages: list[_Message]) -> Iterator[Json]:
    for each in _objects(messages):
        for arguments in (each[name] for name in _ARGUMENTS if name in each and "name" in each):
            with suppress(ValueError, TypeError):
                arguments = json.loads(arguments)
            yield {"name": each["name"], "arguments": arguments}


def _objects(value: object) -> Iterator[Mapping[str, Any]]:
    if members := as_object(value):
        yield members
    for inner in members.values() or _list(value):
        yield from _objects(inner)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in as_object(value).values() or _list(value):
        yield from _strings(inner)


def _list(value: object) -> list[Any]:
    return cast(list[Any], value) if isinstance(value, list) else []
