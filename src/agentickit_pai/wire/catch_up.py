"""The frames that bring a page's copy of a reply up to the server's. No browser call that has a result runs again."""

from collections.abc import Sequence

from ..json_values import Json, as_object, is_same
from .frames import Frame
from .messages import is_call

_RESULTS = {
    "output-available": "tool-output-available",
    "output-error": "tool-output-error",
    "output-denied": "tool-output-denied",
}


def catch_up(shown: Sequence[Json], parts: Sequence[Json]) -> list[Frame]:
    """`shown` is what the page has: nothing, the start of `parts`, or a later stretch of them."""
    calls = {part["toolCallId"]: part for part in shown if is_call(part)}
    start, unfinished = _first_missing(shown, parts)
    frames: list[Frame] = []
    for part in parts[:start]:
        if is_call(part) and (before := calls.get(part["toolCallId"])) and before.get("state") != part["state"]:
            frames += _call_frames(part, before)
    for index, part in enumerate(parts[start:], start):
        if part["type"] == "step-start":
            frames.append({"type": "start-step"})
        elif part["type"] in ("text", "reasoning"):
            frames += _text_frames(part, f"stored-{index}", skip=unfinished if index == start else 0)
        elif is_call(part):
            frames += _call_frames(part, {})
        else:
            frames.append(part)
    return _with_step_ends(frames)


def is_ahead(shown: Sequence[Json], parts: Sequence[Json]) -> bool:
    """Whether the page has something that comes after `parts`."""
    index, rest = _after_last_shared_call(shown, parts)
    return len(shown) - rest > len(parts) - index


def _after_last_shared_call(shown: Sequence[Json], parts: Sequence[Json]) -> tuple[int, int]:
    """That place in `parts`, and in `shown`. Only calls have ids."""
    positions = {part["toolCallId"]: index for index, part in enumerate(parts) if is_call(part)}
    index, rest = 0, 0
    for at, part in enumerate(shown):
        if is_call(part) and part["toolCallId"] in positions:
            index, rest = max(index, positions[part["toolCallId"]] + 1), at + 1
    return index, rest


def _first_missing(shown: Sequence[Json], parts: Sequence[Json]) -> tuple[int, int]:
    """Its index, and how many of its characters the page has."""
    index, rest = _after_last_shared_call(shown, parts)
    for had, part in zip(shown[rest:], parts[index:], strict=False):
        if had["type"] != part["type"]:
            break
        # The page is ahead of the store where a worker died in mid-text.
        if had["type"] == "text" and not had["text"].startswith(part["text"]):
            return index, len(had["text"]) if part["text"].startswith(had["text"]) else 0
        index += 1
    return index, 0


def _text_frames(part: Json, part_id: str, *, skip: int) -> list[Frame]:
    kind, named = part["type"], {"id": part.get("id", part_id)}
    metadata = {"providerMetadata": part["providerMetadata"]} if "providerMetadata" in part else {}
    return [
        {"type": f"{kind}-start", **named},
        {"type": f"{kind}-delta", **named, "delta": part.get("text", "")[skip:]},
        {"type": f"{kind}-end", **named, **metadata},
    ]


def _call_frames(call: Json, shown: Json) -> list[Frame]:
    """`shown` is the page's copy of the call, or empty."""
    state, shown_state = call["state"], shown.get("state")
    # A page that has answered this very question is not asked it again.
    asks = state == "approval-requested" and not (
        shown_state == "approval-responded" and as_object(shown.get("approval")).get("id") == call["approval"]["id"]
    )
    is_edited = state in _RESULTS and "approval" in call and not is_same(call.get("input"), shown.get("input"))
    is_dynamic = call["type"] == "dynamic-tool"
    named = {"toolCallId": call["toolCallId"], **({"dynamic": True} if is_dynamic else {})}
    name = {"toolName": call["toolName"] if is_dynamic else call["type"].removeprefix("tool-")}
    name |= {"title": call["title"]} if "title" in call else {}
    metadata = {"providerMetadata": call["callProviderMetadata"]} if "callProviderMetadata" in call else {}
    is_on_server = bool(call.get("providerExecuted"))

    frames: list[Frame] = []
    if shown_state is None:
        frames.append(
            {"type": "tool-input-start", **named, **name, **({"providerExecuted": True} if is_on_server else {})}
        )
    lacks_input = state != "input-streaming" and shown_state in (None, "input-streaming")
    if state == "input-available" or lacks_input or asks or is_edited:
        # A page runs whatever arrives here as its own. So a call that has a result is the server's until that frame.
        runner = {"providerExecuted": is_on_server or state != "input-available"}
        frames.append(
            {"type": "tool-input-available", **named, **name, "input": call.get("input"), **runner, **metadata}
        )
    if asks:
        request = {"toolCallId": call["toolCallId"], "approvalId": call["approval"]["id"]}
        frames.append({"type": "tool-approval-request", **request})
    elif state == "output-denied":
        frames.append({"type": _RESULTS[state], "toolCallId": call["toolCallId"]})
    elif state in _RESULTS:
        result = {key: call[key] for key in ("output", "errorText") if key in call}
        result |= {"providerMetadata": call["resultProviderMetadata"]} if "resultProviderMetadata" in call else {}
        frames.append({"type": _RESULTS[state], **named, **result, "providerExecuted": is_on_server})
    return frames


def _with_step_ends(frames: Sequence[Frame]) -> list[Frame]:
    closed: list[Frame] = []
    is_in_step = False
    for frame in frames:
        if frame["type"] == "start-step":
            closed += [{"type": "finish-step"}] if is_in_step else []
            is_in_step = True
        closed.append(frame)
    return [*closed, {"type": "finish-step"}] if is_in_step else closed
