"""A call that waits: who may run it, and what a page is told first."""

from tests.support.providers import Call

from .visitor import said


def waiting_call(provider, ada):
    provider.will(Call("add_todo", {"text": "Milk"}), "Done.")
    ada.post("Add milk", tab="A")
    return {"messageId": ada.get()["messages"][-1]["id"], "toolCallId": ada.calls[0]["toolCallId"]}


def test_a_question_that_was_put_needs_an_answer_in_any_tab(provider, ada):
    call = waiting_call(provider, ada)

    assert [ada.op("ask", **call, tab="A").status_code for _ in range(2)] == [204, 204]

    assert ada.calls[0]["callProviderMetadata"]["pilot"] == {"asked": True}
    assert [ada.op("claim", **call, token=tab, tab=tab).status_code for tab in "AB"] == [409, 409]
    assert ada.op("claim", **call, token="B", tab="B", answered=True).status_code == 204
    assert ada.op("claim", **call, token="B", tab="B").status_code == 204


def test_no_question_is_put_about_a_call_that_has_started(provider, ada):
    call = waiting_call(provider, ada)
    ada.op("claim", **call, token="B", tab="B")

    assert ada.op("ask", **call, tab="A").status_code == 409


def test_the_list_marks_a_chat_for_as_long_as_it_waits(provider, ada):
    provider.will(Call("refund"), "Done.")

    def is_marked():
        return [chat.get("waiting", False) for chat in ada.op("list").json()["chats"]]

    ada.post("Refund me")
    assert is_marked() == [True]
    ada.post(ada.answered())
    assert is_marked() == [False]


def test_a_page_is_told_what_another_version_of_the_reply_has_done(provider, ada):
    provider.will(Call("refund", {"cents": 500}), "Done.", Call("refund", {"cents": 400}), Call("refund"))
    ada.post(message := said("Refund me"))
    ada.post(ada.answered())

    for _ in range(2):
        ada.post(message, trigger="regenerate-message")

    assert ada.get(tab="A")["replaced"] == [{"name": "refund", "input": {"cents": 500}, "outcome": "done"}]
