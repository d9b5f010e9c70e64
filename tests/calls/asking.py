"""A chat with questions in it, whoever keeps it, through requests written by hand."""

import copy
import json

import pytest

from tests.support.talk import Talk
from tests.support.wire import send


class Asked(Talk):
    def decide(self, index=0, approved=True, **approval):
        """Answers one call, and posts nothing."""
        call = self.calls[index]
        call.update(
            state="approval-responded", approval={"id": call["approval"]["id"], "approved": approved, **approval}
        )
        return self

    def copy(self):
        """As another tab has it, or a page that saved it now."""
        return copy.deepcopy(self)

    def op(self, op, **fields):
        body = json.dumps({"op": op, "id": self.body["id"], **fields})
        return send(self.url, body, headers={"content-type": "application/json", "x-user": self.name})

    @property
    def calls(self):
        return calls_in(self.messages)

    @property
    def kept(self):
        """The calls as they are after a reload."""
        return calls_in(self.op("get").json()["messages"]) if self.is_stored else self.calls

    @property
    def replayed(self):
        """The calls as a stored chat streams them to a page that has only the user's first message."""
        other = self.copy()
        del other.messages[1:]
        other.post()
        return other.calls


def calls_in(messages):
    return [part for message in messages for part in message["parts"] if "toolCallId" in part]


def marks_of(call, side="result"):
    return call.get(f"{side}ProviderMetadata", {}).get("pilot")


def arguments_told(provider):
    calls = [call for message in provider.last["messages"] for call in message.get("tool_calls", ())]
    return [json.loads(call["function"]["arguments"]) for call in calls]


only_stored = pytest.mark.parametrize("keeping", ["server"], indirect=True)
only_page_held = pytest.mark.parametrize("keeping", ["page"], indirect=True)
