"""How a response's frames grow the assistant's message, by the rules of the AI SDK's client."""

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import Any, cast

from ..json_values import Json
from .messages import DISCARDED_PART

_CALL_STATES = {
    "tool-input-start": "input-streaming",
    "tool-input-available": "input-available",
    "tool-input-error": "output-error",
    "tool-approval-request": "approval-requested",
    "tool-output-available": "output-available",
    "tool-output-error": "output-error",
    "tool-output-denied": "output-denied",
}
_RESULT_FIELDS = ("output", "errorText", "preliminary")


class MessageWriter:
    def __init__(self, message: Json) -> None:
        self._message = message
        self._parts: list[Json] = message["parts"]
        self._open: dict[tuple[str, str], Json] = {}

    def add_all(self, frames: Iterable[Json]) -> None:
        """Each delta would copy the text so far, so those that follow one another are joined first."""
        for key, group in groupby(frames, lambda frame: "delta" in frame and (frame["type"], frame["id"])):
            alike = list(group)
            for frame in [{**alike[0], "delta": "".join(each["delta"] for each in alike)}] if key else alike:
                self.add(frame)

    def add(self, frame: Json) -> None:
        kind: str = frame["type"]
        subject, _, action = kind.partition("-")
        if subject in ("text", "reasoning") and action in ("start", "delta", "end"):
            self._add_text(subject, action, frame)
        elif kind in _CALL_STATES:
            self._add_to_call(kind, frame)
        elif subject == "data":
            self._add_data(frame)
        elif kind == "start-step":
            self._parts.append({"type": "step-start"})
        elif kind in ("file", "source-url", "source-document"):
            self._parts.append(frame)
        if "messageId" in frame:
            self._message["id"] = frame["messageId"]
        if frame.get("messageMetadata") is not None:
            self._message["metadata"] = _merged(self._message.get("metadata"), frame["messageMetadata"])

    def close_open_parts(self, whole: Sequence[Json]) -> list[Json]:
        """Adds and returns the frames that end each text that is streaming, with the rest that `whole` has of it."""
        frames: list[Json] = []
        for (subject, part_id), part in self._open.items():
            if part["state"] == "streaming":
                at = next(at for at, each in enumerate(self._parts) if each is part)
                text: str = whole[at].get("text", "") if at < len(whole) else ""
                rest = text.removeprefix(part["text"]) if text.startswith(part["text"]) else ""
                frames.append({"type": f"{subject}-delta", "id": part_id, "delta": rest})
                frames.append({"type": f"{subject}-end", "id": part_id})
        self.add_all(frames)
        return frames

    def _add_text(self, subject: str, action: str, frame: Json) -> None:
        if action == "start":
            named = {"id": frame["id"]} if subject == "reasoning" else {}
            self._parts.append({"type": subject, **named, "text": "", "state": "streaming"})
            self._open[subject, frame["id"]] = self._parts[-1]
        part = self._open[subject, frame["id"]]
        part["text"] += frame.get("delta", "")
        part |= _only(frame, "providerMetadata")
        if action == "end":
            # In JavaScript, the halves of an emoji that arrived in two deltas are whole again.
            text = part["text"].encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
            part |= {"text": text, "state": "done"}

    def _add_to_call(self, kind: str, frame: Json) -> None:
        call = next((part for part in reversed(self._parts) if part.get("toolCallId") == frame["toolCallId"]), None)
        if call is None:
            call = {"type": "dynamic-tool" if frame.get("dynamic") else "tool", "toolCallId": frame["toolCallId"]}
            self._parts.append(call)
        if "toolName" in frame:
            call |= (
                _only(frame, "toolName") if call["type"] == "dynamic-tool" else {"type": f"tool-{frame['toolName']}"}
            )
        for name in _RESULT_FIELDS:
            call.pop(name, None)
        call["state"] = _CALL_STATES[kind]
        call |= _only(frame, "input", "title", "providerExecuted", *_RESULT_FIELDS)
        if "approvalId" in frame:
            call["approval"] = {"id": frame["approvalId"]}
        if "providerMetadata" in frame:
            is_result = call["state"].startswith("output-")
            call["resultProviderMetadata" if is_result else "callProviderMetadata"] = frame["providerMetadata"]

    def _add_data(self, frame: Json) -> None:
        if frame.get("transient"):
            return
        if frame["type"] == DISCARDED_PART:
            self._blank_step()
        for part in self._parts if "id" in frame else ():
            if (part["type"], part.get("id")) == (frame["type"], frame["id"]):
                part["data"] = frame["data"]
                return
        self._parts.append(frame)

    def _blank_step(self) -> None:
        """The parts stay, since a page's copy of a reply is compared with the server's by position."""
        for part in takewhile(lambda part: part["type"] != "step-start", reversed(self._parts)):
            if part["type"] in ("text", "reasoning"):
                part["text"] = ""
                part.pop("providerMetadata", None)


def _only(frame: Json, *names: str) -> Json:
    return {name: frame[name] for name in names if name in frame}


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    before, after = cast(Json, old), cast(Json, new)
    return before | {key: _merged(before.get(key), value) for key, value in after.items()}
