"""What a chat says of its files, whoever keeps it, and when a request is tried again without them."""

import json
import secrets

import pytest

from agentickit_pai import Limits
from tests.support.providers import Answer, Call
from tests.support.talk import Talk, long
from tests.support.wire import ADD_TODO, assistant, post, send, text_of, user

from .attaching import file, picture, pictures_in, problems, reports

NOTE = file("note.txt", b"Hi", "text/plain")
ARCHIVE = file("all.zip", b"PK\3\4", "application/zip")
CAT, DOG, FOX, BAD = (
    file(f"{name}.png", picture("PNG") + name.encode(), "image/png") for name in ("cat", "dog", "fox", "bad")
)


def sent(*files):
    return [each["url"] for each in files]


@pytest.fixture
def refusing(provider):
    """The provider refuses any request that has the bad picture."""
    refusal = Answer(status=400, error="Could not process image.")
    provider.intercept = lambda body: refusal if BAD["url"] in json.dumps(body) else Answer("Fine.")


def test_each_file_that_is_left_out_is_reported_once(llm, talk):
    link = {"type": "file", "filename": "link.pdf", "url": "file:link.pdf"}
    broken = {"type": "file", "filename": "broken.png", "url": "data:image/png;base64,A"}
    chat = talk()

    chat.say("Read", link, NOTE, ARCHIVE, CAT, broken, file("none.txt", b""))
    chat.say("And these?", CAT, NOTE)

    assert problems(chat) == {
        "link.pdf": "linked",
        "all.zip": "unsupported",
        "broken.png": "damaged",
        "none.txt": "empty",
    }
    assert len(reports(chat.messages)) == 1
    if chat.is_stored:
        get = json.dumps({"op": "get", "id": chat.body["id"]})
        stored = send(chat.url, get, headers={"content-type": "application/json", "x-user": "ada"}).json()
        assert reports(stored["messages"]) == reports(chat.messages)


def test_the_model_is_told_why_a_file_that_the_page_could_not_save_is_missing(provider, llm, talk):
    chat = talk()

    chat.say("Read", {"type": "file", "filename": "plan.pdf", "url": "pilot-lost:"})

    assert problems(chat) == {"plan.pdf": "lost"}
    assert "the browser had no room to keep it" in json.dumps(provider.last)


def test_a_turn_of_many_requests_reports_once(provider, talk):
    provider.will(Call("add_todo", {"text": "milk"}), "Done.")
    chat = talk({"tools": {"add_todo": ADD_TODO}})

    chat.say("Add it", ARCHIVE)

    assert (text_of(chat.answer("added")), len(reports(chat.messages))) == ("Done.", 1)


def test_two_names_for_the_same_bytes_stay_apart(llm, talk):
    talk().say("Compare", NOTE, {**NOTE, "filename": "copy.txt"})

    assert ("note.txt" in llm.prompt, "copy.txt" in llm.prompt) == (True, True)


def test_each_picture_and_pdf_comes_after_its_name_and_page_state_stays_before_the_words(provider, llm, talk):
    talk({"context": {"cart": {"description": "Cart", "value": 1}}}).say("Compare", CAT, file("statement.pdf"))

    items = [item.get("text", item["type"]) for item in provider.last["messages"][-1]["content"]]
    assert items[1:] == ["Compare", 'The file "cat.png":', "image_url", 'The file "statement.pdf":', "file"]


def test_a_picture_that_had_to_wait_too_long_is_read_in_the_next_request(provider, llm, endpoint, keeping):
    chat = Talk(endpoint(**keeping, limits=Limits(file_seconds=1e-6)), is_stored="chats" in keeping)
    chat.say("Look", file("scan.bmp", picture("BMP") + secrets.token_bytes(), "image/bmp"))
    assert problems(chat) == {"scan.bmp": "timed-out"}

    chat.url = endpoint(**keeping)
    chat.say("And now?")

    assert (problems(chat), len(pictures_in(provider))) == ({}, 1)


def test_a_file_is_reported_although_the_reply_fails(provider, talk):
    provider.will(Answer(status=503), "Fine.")
    chat = talk()

    chat.say("Read", ARCHIVE)

    assert problems(chat) == {"all.zip": "unsupported"}
    del chat.messages[-1]
    assert (text_of(chat.post()), problems(chat)) == ("Fine.", {"all.zip": "unsupported"})


def test_long_files_share_half_the_window_and_a_short_one_stays_whole(provider, llm, talk):
    chat = talk(limits=Limits(context_tokens=4_000))

    chat.say("Read", *(file(name, long(name, 9_000).encode()) for name in "ab"), NOTE)
    first = provider.last["messages"]
    chat.say("And then?")

    assert problems(chat) == {"a": "cut", "b": "cut"}
    assert (8_000 < len(first[0]["content"]) < 9_500, first[0]["content"].count("Only the start")) == (True, 2)
    assert provider.last["messages"][:1] == first


def test_a_refused_picture_costs_no_other_picture_and_is_not_sent_again(provider, refusing, talk):
    chat = talk()
    chat.say("One", CAT)

    assert text_of(chat.say("Two", FOX, BAD, NOTE)) == "Fine."
    chat.say("Three", DOG)

    assert (problems(chat), pictures_in(provider)) == ({"bad.png": "refused"}, sent(CAT, FOX, DOG))
    assert len(provider.received) == 6


def test_if_the_newest_pictures_are_not_the_cause_all_are_left_out(provider, refusing, endpoint):
    response = post(
        endpoint(), user("One", CAT), assistant("Seen."), user("Two", BAD), assistant("Too."), user("Three", DOG)
    )

    assert (text_of(response), pictures_in(provider), len(provider.received)) == ("Fine.", [], 4)


def allow_pictures(provider, most, error):
    refusal = Answer(status=400, error=error)
    provider.intercept = lambda body: refusal if json.dumps(body).count("data:image/") > most else Answer("Fine.")


@pytest.mark.parametrize(
    ("error", "code"),
    [("Too many images provided.", "refused"), ("prompt is too long: 200251 tokens > 200000 maximum", "no-room")],
)
def test_past_the_provider_s_number_of_pictures_the_oldest_goes(provider, talk, error, code):
    allow_pictures(provider, 2, error)
    chat = talk()

    for each in (CAT, DOG, FOX):
        chat.say(f"This is {each['filename']}", each)

    assert (problems(chat), pictures_in(provider)) == ({"cat.png": code}, sent(DOG, FOX))
    assert ("This is cat.png" in json.dumps(provider.last), len(provider.received)) == (True, 4)


def test_of_too_many_pictures_in_one_message_the_first_are_kept(provider, talk):
    allow_pictures(provider, 5, "Too many images provided.")
    chat = talk()

    chat.say("Look", *({**CAT, "filename": str(number)} for number in range(6)))

    assert problems(chat) == dict.fromkeys("345", "refused")


def test_a_refusal_that_is_not_about_the_files_is_not_held_against_them(provider, talk):
    provider.will(Answer(status=400), Answer(status=400), "Fine.")
    chat = talk()

    chat.say("Look", CAT, ARCHIVE)
    chat.say("Again")

    assert (problems(chat), pictures_in(provider)) == ({"all.zip": "unsupported"}, sent(CAT))


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (500, "The server had an error while processing your request."),
        (502, "Bad gateway"),
        (503, "Overloaded"),
        (429, "Slow down."),
        (400, {"message": "This model's maximum context length is 8192 tokens.", "code": "context_length_exceeded"}),
        (400, "prompt is too long: 200251 tokens > 200000 maximum"),
        (500, "the input with this image exceeds the context length"),
    ],
)
def test_a_passing_failure_or_a_long_prompt_does_not_cost_the_picture(provider, talk, status, error):
    provider.will(Answer(status=status, error=error), "Fine.")
    chat = talk()

    assert (chat.say("Look", CAT).status_code, len(provider.received)) == (502, 1)
    assert (text_of(chat.post()), pictures_in(provider), problems(chat)) == ("Fine.", sent(CAT), {})


@pytest.mark.parametrize(
    "error",
    [
        "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
        "this model is missing data required for image input",
    ],
)
def test_a_local_server_s_500_for_a_picture_is_a_refusal(provider, talk, error):
    provider.will(Answer(status=500, error=error), "I cannot see it.")
    chat = talk()

    assert (text_of(chat.say("Look", CAT)), problems(chat)) == ("I cannot see it.", {"cat.png": "refused"})


@pytest.mark.parametrize("data", [None, [1], {"u": 5}, {"u": {"0": ["refused"]}}, {"u": {"0": "new", "x": None}}])
def test_a_report_that_makes_no_sense_is_ignored(provider, llm, endpoint, data):
    post(endpoint(), user("Look", CAT), assistant({"type": "data-pilot-files", "data": data}, "Seen."), user("And?"))

    assert pictures_in(provider) == sent(CAT)
