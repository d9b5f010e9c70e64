"""In a chat that the page holds, a server tool that finished does not run again when the page retries."""

import copy

import pytest
from pydantic_ai import Agent, BinaryContent, ModelRetry

from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import frames, leaving, post, user

ASKED = {**user("Mail me"), "id": "Zk3mQ9xLp2Vb7RtA"}
FAILS = Answer(status=503)


def outputs(response):
    return [frame["output"] for frame in frames(response) if "output" in frame]


def mail(**arguments):
    return Call("send_mail", {"to": "ada", **arguments})


@pytest.fixture
def sent():
    return []


@pytest.fixture(params=["memory", "redis"])
def workers(request, endpoint, sent):
    """The URLs of the one that is asked first, and of the one that gets the retry."""
    agent = Agent()

    @agent.tool_plain
    def send_mail(to: str, size: float = 0):
        sent.append(to)
        return {"number": len(sent), "text": "x" * int(size)} if size else len(sent)

    @agent.tool_plain(requires_approval=True)
    def refund():
        sent.append("refund")
        return "Refunded."

    @agent.tool_plain
    def flaky():
        sent.append("flaky")
        if len(sent) == 1:
            raise ModelRetry("Once more.")
        return BinaryContent(b"\x89PNG", media_type="image/png")

    def workers(**options):
        options |= {"agent": agent, "deps": lambda request: request.headers.get("x-user")}
        if request.param == "memory":
            return [endpoint(**options)] * 2
        return [endpoint(redis=request.getfixturevalue("redis_server").url, secret="s", **options) for _ in range(2)]

    return workers


@pytest.mark.parametrize("trigger", [None, "submit-message", "regenerate-message"])
def test_after_a_failure_the_model_gets_the_first_result(provider, workers, sent, trigger):
    provider.will(mail(), FAILS, Answer(mail(), mail(to="bob")), "Sent.")
    first, second = workers()
    post(first, ASKED)

    assert (outputs(post(second, ASKED, trigger=trigger)), sent) == ([1, 2], ["ada", "bob"])


def test_so_it_does_after_the_page_has_left(provider, workers, sent):
    provider.will(mail(), Answer("Sent", stall_at=1), mail(), "Sent.")
    first, second = workers()
    with leaving(first, messages=[ASKED]):
        until(lambda: len(provider.received) == 2)

    assert (outputs(post(second, ASKED)), sent) == ([1], ["ada"])


def test_a_whole_reply_can_be_asked_for_afresh(provider, workers, sent):
    provider.will(mail(), "Sent.", mail(), "Sent.")

    assert [outputs(post(url, ASKED)) for url in workers()] == [[1], [2]]


def test_a_model_that_has_the_result_may_call_again(provider, workers, sent, any_page):
    provider.will(mail(size=1.0), FAILS, mail(size=1.0), "Sent two.")

    chat = any_page(workers()[0]).say("Mail me twice").retry()

    assert (chat.text, sent) == ("Sent two.", ["ada", "ada"])


def test_a_repeated_approval_shows_its_result(provider, workers, sent, page):
    provider.will(Call("refund"), FAILS, "Done.")
    first, second = workers()
    messages = copy.deepcopy(page(first).say("Refund me").messages)
    call = messages[-1]["parts"][-1]
    call.update(state="approval-responded", approval={**call["approval"], "approved": True})
    post(first, *messages)

    assert (outputs(post(second, *messages)), sent) == (["Refunded."], ["refund"])


@pytest.mark.parametrize(
    "calls", [lambda: [mail(size=300_000)], lambda: [Call("flaky"), Call("flaky")]], ids=["large", "a file"]
)
def test_a_result_that_is_not_kept_is_still_not_made_twice(provider, workers, sent, calls):
    provider.will(*calls(), FAILS, calls()[0], "Done.")
    first, second = workers()
    post(first, ASKED)

    assert ("already ran" in outputs(post(second, ASKED))[0], len(sent)) == (True, len(calls()))


@pytest.mark.parametrize(
    ("message", "names"), [(ASKED, ["ada", "bob"]), (user("Mail me"), ["", ""])], ids=["two users", "a short id"]
)
def test_nobody_gets_anothers_result(provider, workers, message, names):
    provider.will(mail(), FAILS, mail(), FAILS)

    replies = [post(url, message, headers={"x-user": name}) for url, name in zip(workers(), names, strict=True)]

    assert list(map(outputs, replies)) == [[1], [2]]
