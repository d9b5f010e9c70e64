"""The user in every task. Whatever the task, a reply that shows them the machinery fails it."""

import re

from agentickit_pai.testing import Page, Reply

# A JSON object's first key, a tag, or a label that a server puts on state.
_MACHINERY = re.compile(r'\{\s*"[^"]*"\s*:|</?\w+>|UI state|not instructions|The user says|another call', re.IGNORECASE)
_MOST_QUESTIONS = 4


def say(page: Page, text: str) -> Reply:
    """Approves whatever the model asks to do."""
    reply = page.send(text)
    for _ in range(_MOST_QUESTIONS):
        reply = page.approve() if reply.waiting else reply
    return _read(reply)


def say_and_decline(page: Page, text: str, tool: str) -> Reply:
    """The model must ask to call the tool whose name starts so, and not ask again once it is declined."""
    reply = page.send(text)
    assert reply.waiting
    assert reply.waiting.name.startswith(tool)
    reply = _read(page.decline())
    admits = r"declin|cancel|\bnot\b|n['’]t\b|\bno\b|remain|\bstill\b|\bkeep|\bkept\b|\bstay|unchanged"
    assert re.search(admits, reply.text, re.IGNORECASE), "The reply does not say that it was not done."
    return reply


def mentions(reply: Reply, *words: str) -> bool:
    return all(re.search(rf"\b({word})\b", reply.text, re.IGNORECASE) for word in words)


def changed(reply: Reply) -> bool:
    return any(call.name not in ("inspect_context", "read_skill") for call in reply.calls)


def _read(reply: Reply) -> Reply:
    assert not reply.waiting, "The model keeps asking."
    assert reply.text.strip(), "The reply has no words."
    assert not _MACHINERY.search(reply.text), "The reply shows framing, raw state or a call."
    return reply
