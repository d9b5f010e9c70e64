"""One user's chat, through requests written by hand."""

import copy
import json
import secrets
from contextlib import contextmanager

import httpx2

from tests.support.serving import until
from tests.support.wire import ADD_TODO, frames_in, send


def said(text, *parts):
    return {"id": secrets.token_hex(4), "role": "user", "parts": [{"type": "text", "text": text}, *parts]}


def calls_in(message):
    return [part for part in message["parts"] if "toolCallId" in part]


def text_in(message):
    return "".join(part["text"] for part in message["parts"] if part["type"] == "text")


def prompt(provider, role=None):
    """The content of each message that the model was last sent."""
    return [message.get("content") for message in provider.last["messages"] if role in (None, message["role"])]


class Visitor:
    def __init__(self, url, name="ada", chat="chat"):
        self.url, self.name, self.chat = url, name, chat
        self.headers = {"content-type": "application/json", "x-user": name}

    def but(self, **changes):
        return Visitor(**{"url": self.url, "name": self.name, "chat": self.chat, **changes})

    def body(self, *messages, **fields):
        messages = [said(message) if isinstance(message, str) else message for message in messages]
        page = {"id": self.chat, "trigger": "submit-message", "tools": {"add_todo": ADD_TODO}}
        return {**page, "messages": messages, **fields}

    def post(self, *messages, **fields):
        return send(self.url, json.dumps(self.body(*messages, **fields)), headers=self.headers)

    def op(self, op, **fields):
        return send(self.url, json.dumps({"op": op, "id": self.chat, **fields}), headers=self.headers)

    @contextmanager
    def reading(self, body, up_to):
        """Reads the stream until a line holds `up_to`, gives the lines after it, and leaves at the end of the block."""
        with (
            httpx2.Client(verify=False, timeout=60) as client,
            client.stream("POST", self.url, json=body, headers=self.headers) as response,
        ):
            lines = response.iter_lines()
            assert any(up_to in line for line in lines)
            yield lines

    @contextmanager
    def following(self, up_to, **fields):
        """Gives a function that reads on to the end, and returns all the frames."""
        body = {"op": "follow", "id": self.chat, **fields}
        with (
            httpx2.Client(verify=False, timeout=60) as client,
            client.stream("POST", self.url, json=body, headers=self.headers) as response,
        ):
            lines, seen = response.iter_lines(), [""]
            while up_to not in seen[-1]:
                seen.append(next(lines))
            yield lambda: frames_in([*seen, *lines])

    def leave(self, *messages, after, **fields):
        with self.reading(self.body(*messages, **fields), after):
            pass

    def get(self, **fields):
        response = self.op("get", **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def at_rest(self):
        until(lambda: not self.get()["running"])
        return self.get()

    def titles(self):
        return [chat["title"] for chat in self.op("list").json()["chats"]]

    @property
    def texts(self):
        return [text_in(message) for message in self.get()["messages"]]

    @property
    def calls(self):
        return [call for message in self.get()["messages"] for call in calls_in(message)]

    def answered(self, *, approved=True, output="Added.", **approval):
        """The last reply, with an answer to each call that waits."""
        reply = copy.deepcopy(self.get()["messages"][-1])
        for call in calls_in(reply):
            if call["state"] == "approval-requested":
                call.update(state="approval-responded", approval={**call["approval"], "approved": approved, **approval})
            elif call["state"] == "input-available":
                call.update(state="output-available", output=output)
        return reply
