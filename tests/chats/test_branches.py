"""An edit or a regeneration is a new branch, and the old one stays."""

from hashlib import sha256

from tests.support.providers import Answer, Call
from tests.support.wire import text_of

from .visitor import prompt, said


def reworded(message, text):
    return {**message, "parts": [{"type": "text", "text": text}]}


def test_an_edit_branches_and_the_user_can_step_back(provider, ada, worker):
    provider.will("Hi.", "Oslo?", "Yes.", "Bergen.", "Still Oslo.")
    place = said("I live in Olso")
    for message in ("Hello", place, "Right"):
        ada.post(message)

    ada.post(reworded(place, "I live in Bergen"))

    assert prompt(provider) == ["Hello", "Hi.", "I live in Bergen"]
    assert ada.get()["branches"] == {place["id"]: {"index": 1, "count": 2}}
    ada = ada.but(url=worker())
    for _ in range(2):
        back = ada.op("branch", messageId=place["id"], index=0).json()
        assert (len(back["messages"]), back["branches"]) == (6, {place["id"]: {"index": 0, "count": 2}})
    ada.post("Where?")
    assert prompt(provider) == ["Hello", "Hi.", "I live in Olso", "Oslo?", "Right", "Yes.", "Where?"]
    assert ada.op("branch", messageId=place["id"], index=2).status_code == 404


def test_an_edit_that_only_replaces_the_file_is_answered_anew_and_a_repeat_is_not(provider, ada):
    provider.will("The draft.", "The signed one.")
    message = said("Read")

    def post_with(url):
        return text_of(ada.post({**message, "parts": [*message["parts"], {"type": "file", "url": url}]}))

    replies = [post_with(f"data:text/plain,{text}") for text in ("draft", "signed", "signed")]
    replies.append(post_with("pilot-file:" + sha256(b"signed").hexdigest()))

    assert (replies, len(provider.received)) == (["The draft.", *["The signed one."] * 3], 2)


def test_a_regeneration_that_names_its_reply_can_be_repeated(provider, ada):
    provider.will("First.", "Second.", "Third.")
    message = said("Hello")
    ada.post(message)
    first = ada.get()["messages"][-1]["id"]

    replies = [ada.post(message, trigger="regenerate-message", messageId=first) for _ in range(2)]

    assert ([text_of(reply) for reply in replies], prompt(provider)) == (["Second.", "Second."], ["Hello"])
    assert text_of(ada.post(message, trigger="regenerate-message")) == "Third."
    assert list(ada.get()["branches"].values()) == [{"index": 2, "count": 3}]
    ada.op("branch", messageId=first, index=0)
    assert ada.texts == ["Hello", "First."]


def test_a_regeneration_that_fails_leaves_a_way_back_and_its_retry_adds_no_empty_branch(provider, ada):
    provider.will("First.", Answer(status=401), "Second.")
    message = said("Hello")
    ada.post(message)

    ada.post(message, trigger="regenerate-message")
    assert (ada.texts, list(ada.get()["branches"].values())) == (["Hello", ""], [{"index": 1, "count": 2}])

    ada.post(message, trigger="regenerate-message")
    assert (ada.texts, list(ada.get()["branches"].values())) == (["Hello", "Second."], [{"index": 1, "count": 2}])


def test_a_late_repeat_of_a_message_that_was_edited_runs_nothing(provider, ada, shop):
    provider.will(Call("send_mail"), "Sent it.", "Fine.")
    message = said("Mail me")
    ada.post(message)
    ada.post(reworded(message, "Do not mail me"))

    assert (text_of(ada.post(message)), shop.started) == ("Sent it.", ["mail ada"])
    assert ada.get()["branches"] == {message["id"]: {"index": 0, "count": 2}}


def test_an_approval_waits_in_its_own_branch(provider, ada, shop):
    provider.will(Call("refund"), "Fine.", "Done.")
    message = said("Refund me")
    ada.post(message)
    approved = ada.answered()
    ada.post(reworded(message, "Hello"))
    assert ada.post(approved).status_code == 409

    ada.op("branch", messageId=message["id"], index=0)

    assert (text_of(ada.post(approved)), shop.started) == ("Done.", ["refund 500"])
