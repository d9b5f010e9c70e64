"""The text of an exported test."""

import re
from collections.abc import Iterator
from typing import Any, cast

from ...chats.transcripts import Transcript, TranscriptCall, TranscriptTurn
from ...json_values import Json
from .literals import Invocation, Name, is_name, one_line, source_of
from .page_side import Action, actions_in, acts_in, is_cut_short
from .privacy import FILE, SECRET, Privacy
from .server_ids import UUID, ServerIds

_INDENT = "    "
_LONGEST_QUOTE, _LONGEST_NAME = 300, 40
_ANY = Name("ANY")

_HEAD = '''\
"""A stored chat, exported as a test.

This file holds a user's own words and data, so read it before you share or commit it. Attachments are left out, and so
are the keys and passwords that could be recognised.

Your server tools really run, approved ones included. Use a handler on test data.
"""
'''
_HEADERS = """
# Whatever signs a test user in to your handler.
HEADERS = {}
"""
_ANSWERING = '''

def answering(*results):
    """Makes a browser tool that gives these results in turn, and then repeats the last."""
    left = list(results) or [{"ok": True}]

    def action(*_, **__):
        result = left.pop(0) if len(left) > 1 else left[0]
        if isinstance(result, Exception):
            raise result
        return result

    return action
'''


def as_test_file(chat: Transcript, app: str) -> str:
    """`app` names the handler, as in `app.main:pilot`."""
    module, _, handler = app.partition(":")
    if module.endswith(".py") or not all(map(is_name, [*module.split("."), handler])):
        raise ValueError(f"--app must name a module and its handler, such as app.main:pilot, not {app!r}.")
    privacy, ids = Privacy(chat), ServerIds(chat)
    actions = actions_in(chat.turns)
    sections = [
        _state(chat, privacy),
        _actions(actions, privacy),
        *(_turn(turn, actions, privacy, ids, is_last=turn is chat.turns[-1]) for turn in chat.turns),
        _rated_elsewhere(chat),
    ]
    body = "\n\n".join(filter(None, map("\n".join, sections)))
    has_any = any(_has_any(_expected(call, privacy, ids)) for turn in chat.turns for call in turn.calls)
    name = re.sub(r"[^a-z0-9]+", "_", f"test chat {chat.id[:_LONGEST_NAME]}".lower()).strip("_")
    marker = f'pilot_vcr(ignore=[r"{UUID}"])' if ids.has_a_uuid else "pilot_vcr"
    return "".join(
        [
            _HEAD,
            "\nfrom unittest.mock import ANY\n" if has_any else "",
            "\nimport pytest\nfrom agentickit_pai.testing import Page\n",
            f"\nfrom {module} import {handler}{'' if handler == 'pilot' else ' as pilot'}\n",
            _HEADERS,
            _ANSWERING if actions else "",
            f"\n\n@pytest.mark.{marker}\ndef {name}():\n    page = Page(pilot, headers=HEADERS)\n\n{body}\n",
        ]
    )


def _state(chat: Transcript, privacy: Privacy) -> Iterator[str]:
    if names := dict.fromkeys(name for turn in chat.turns for name in turn.page_state):
        yield _comment("The page showed this state, which is not stored. Fill in each value and description.")
    for name in names:
        yield _comment(f'page.state({one_line(privacy.cleaned(name))}, ..., description="...")')


def _actions(actions: dict[str, Action], privacy: Privacy) -> Iterator[str]:
    if actions:
        yield _comment(
            "These are the browser tools that were called. Their descriptions and schemas are not stored, so"
        )
        yield _comment("these are guesses. For the model to choose as it does on your page, put in your own.")
    for action in actions.values():
        results = [
            privacy.cleaned(call.output)
            if call.error is None
            else Invocation("Exception", [privacy.cleaned(call.error)])
            for call in action.answered
        ]
        words = " ".join(re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", action.name)) or "tool"
        flags = {"mutating": action.is_mutating, "render_and_wait": action.is_rendered, "editable": action.editable}
        options = {
            "name": action.name,
            "description": f"{words.capitalize()}.",
            "parameters": _clean_schema(action.schema, privacy),
            **{name: value for name, value in flags.items() if value},
        }
        yield source_of(Invocation("page.action", [Invocation("answering", results)], options), indent=_INDENT)


def _clean_schema(schema: Json, privacy: Privacy) -> Json:
    """Only the model's mistakes put values in a schema. The rest of it has their keys."""
    return privacy.value(schema) | ({"not": privacy.cleaned(schema["not"])} if "not" in schema else {})


def _turn(
    turn: TranscriptTurn, actions: dict[str, Action], privacy: Privacy, ids: ServerIds, *, is_last: bool
) -> Iterator[str]:
    if not (turn.message.strip() or turn.files):
        yield _comment(f"The assistant began with {_quoted(turn.reply, privacy)}")
        return
    if turn.files:
        yield _comment(f"Left out: {one_line(privacy.cleaned(list(turn.files)))}. To attach a file, add files=[path].")
    message = privacy.cleaned(turn.message) if turn.message.strip() else FILE
    yield source_of(Invocation("page.send", [message]), prefix="reply = ", indent=_INDENT)
    for act in acts_in(turn, actions):
        invocation = Invocation(f"page.{act.method}", privacy.cleaned(act.arguments), privacy.cleaned(act.edits or {}))
        yield source_of(invocation, prefix="reply = ", indent=_INDENT)

    if turn.rating:
        comment = f", and wrote {_quoted(turn.rating.comment, privacy)}" if turn.rating.comment else ""
        yield _comment(f"The assistant said {_quoted(turn.reply, privacy)}")
        yield _comment(f"The user rated this reply {turn.rating.value}{comment}")
        if turn.rating.value == "down":
            yield _comment("This asserts what happened. Change it to what should have.")
    expected = [(call.name, _expected(call, privacy, ids)) for call in turn.calls]
    if _has_any(expected):
        yield _comment("ANY stands for a value that was left out, or for an id that a server tool gave.")
    calls = "reply.calls"
    if is_cut_short(turn):
        yield _comment("This reply was cut short, so it is asserted only as far as it went.")
        calls += f"[:{len(expected)}]"
    if expected or not is_cut_short(turn):
        yield source_of(expected, prefix=f"assert [(call.name, call.input) for call in {calls}] == ", indent=_INDENT)
    if is_cut_short(turn) and not is_last:
        yield f"{_INDENT}page.stop()"


def _rated_elsewhere(chat: Transcript) -> Iterator[str]:
    for turn in chat.rated_elsewhere:
        if turn.rating and turn.rating.value == "down":
            yield _comment(f"Another reply was rated down. To export that one, add --reply {one_line(turn.reply_id)}")


def _expected(call: TranscriptCall, privacy: Privacy, ids: ServerIds) -> object:
    """Any value is right in the place of one that was left out, or that the server will make afresh."""

    def loosened(name: str, value: Any) -> object:
        if isinstance(value, dict):
            return {key: loosened(key, each) for key, each in cast(Json, value).items()}
        if isinstance(value, list):
            return [loosened(name, each) for each in cast(list[object], value)]
        is_left_out = isinstance(value, str) and (SECRET in value or FILE in value)
        return _ANY if is_left_out or ids.has(name, value) else value

    return loosened("", privacy.cleaned(call.input))


def _has_any(value: object) -> bool:
    return repr(_ANY) in repr(value)


def _quoted(text: str, privacy: Privacy) -> str:
    clean: str = privacy.cleaned(text)
    return one_line(clean if len(clean) <= _LONGEST_QUOTE else f"{clean[:_LONGEST_QUOTE]}…")


def _comment(text: str) -> str:
    return f"{_INDENT}# {text}"
