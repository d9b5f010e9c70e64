"""What the user is asked, and what the model and the card make of the API's answer."""

import asyncio
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)

from agentickit_pai.run.run import Run
from tests.calls.asking import marks_of, only_page_held, only_stored
from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import frames

from .calling import ITEMS, TEXT, Recorder, fields, in_path, in_query, operation, told

GATE = {"id": 1, "title": "Oil the gate", "note": "Squeaks", "seen": "2027-01-02T10:00:00Z"}


@pytest.fixture
def app():
    return Recorder(get=dict(GATE))


def writes(app):
    return [line for line in app.lines if not line.startswith("GET")]


@pytest.mark.parametrize(
    ("call", "preview"),
    [
        (Call("delete", {"id": 1}), GATE),
        (Call("archive", {"item": 1}), GATE),
        (Call("change", {"id": 1, "title": "Paint"}), {"before": GATE, "after": {**GATE, "title": "Paint"}}),
        (Call("create", {"title": "Paint"}), None),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_write_asks_with_its_record_and_runs_once(calling, app, call, preview):
    chat = calling(app.toolset(ITEMS), call)
    assert (chat.preview, writes(app)) == (preview, [])
    again = chat.decide().copy()
    chat.post(), again.post()
    assert (len(writes(app)), chat.outcome) == (1, "done")


@only_page_held
@pytest.mark.parametrize("description", ["", "Its owner is told."])
def test_the_question_has_the_documents_words_once_and_none_that_are_for_the_model(calling, provider, description):
    paths = {"/a": {"patch": operation("a", body=fields(b=TEXT), summary="Change a thing", description=description)}}
    [call] = calling(Recorder().toolset(paths), Call("a")).kept
    assert (call["title"], marks_of(call, "call").get("description", "")) == ("Change a thing", description)
    assert "Give only the fields" in str(provider.last["tools"])


@only_page_held
def test_a_put_shows_that_what_it_leaves_out_may_be_lost(calling, app):
    chat = calling(app.toolset(ITEMS), Call("replace", {"id": 1, "title": "Paint"}))
    assert chat.preview["after"] == {**GATE, "title": "Paint", "Not sent, so the app may reset": "note"}


@pytest.mark.parametrize(
    ("name", "arguments", "field", "asks_again"),
    [
        ("change", {"id": 1, "title": "Paint"}, "title", True),
        ("change", {"id": 1, "title": "Paint"}, "note", False),
        ("replace", {"id": 1, "title": "Paint"}, "note", True),
        ("delete", {"id": 1}, "note", True),
        ("archive", {"item": 1}, "note", True),
    ],
)
def test_only_a_change_in_what_it_writes_asks_again(calling, app, name, arguments, field, asks_again):
    chat = calling(app.toolset(ITEMS), Call(name, arguments))
    app.answers["get"][field] = "Changed"
    chat.approve()
    assert (len(writes(app)), "Changed" in str(chat.preview)) == ((0, True) if asks_again else (1, False))
    chat.approve()
    assert len(writes(app)) == 1


def test_what_changes_by_itself_does_not_hold_up_a_delete(calling, app):
    views = count()

    async def read(request):
        return {**GATE, "views": next(views)}

    app.answers["get"] = read
    chat = calling(app.toolset(ITEMS), Call("delete", {"id": 1}))
    app.answers["get"] = lambda request: asyncio.sleep(
        0, {**GATE, "views": next(views), "seen": "2027-01-02T10:00:09Z"}
    )
    assert (chat.approve().outcome, writes(app)) == ("done", ["DELETE /items/1"])


@only_page_held
def test_a_list_is_not_shown_for_a_write_that_filters_otherwise(calling, app):
    paths = {"/items": {"get": operation("list"), "delete": operation("purge", in_query("tag"))}}
    assert calling(app.toolset(paths), Call("purge", {"tag": "old"})).preview is None
    assert calling(app.toolset(paths), Call("purge")).preview == GATE


@only_page_held
def test_a_record_is_read_only_by_an_included_get(calling, app):
    assert (calling(app.toolset(ITEMS, exclude=["read"]), Call("delete", {"id": 1})).preview, app.requests) == (
        None,
        [],
    )


def test_a_write_to_a_record_that_is_not_there_fails_unasked_unless_it_may_create_it(calling, provider):
    app = Recorder(get=JSONResponse({"detail": "No such item."}, 404))
    chat = calling(app.toolset(ITEMS), Call("delete", {"id": 1}))
    assert (chat.outcome, "No such item." in told(provider)) == ("failed", True)
    assert calling(app.toolset(ITEMS), Call("replace", {"id": 1})).outcome == "failed"
    with_no_create = {"/items/{id}": ITEMS["/items/{id}"]}
    assert calling(app.toolset(with_no_create), Call("replace", {"id": 1})).approve().outcome == "done"


WITHIN = {
    "/items/{id}": {
        "get": operation("read", in_path("id")),
        "patch": operation("move", in_path("id"), body=fields(shelf_id=TEXT)),
    },
    "/items/{id}/cancel": {"post": operation("cancel", in_path("id"), body=fields(reason=TEXT))},
    "/items/{id}/parts": {"get": operation("parts", in_path("id")), "post": operation("add_part", in_path("id"))},
    "/items/{id}/parts/{part}": {"delete": operation("remove_part", in_path("id"), in_path("part"))},
}


@only_page_held
@pytest.mark.parametrize(
    ("name", "arguments", "is_within"),
    [
        ("move", {"shelf_id": "2"}, False),
        ("cancel", {}, False),
        ("add_part", {}, True),
        ("remove_part", {"part": "3"}, True),
    ],
)
def test_a_write_whose_fields_are_not_the_records_shows_it_whole(calling, name, arguments, is_within):
    views = count()
    shelf = {"name": "Top"}
    app = Recorder(get=lambda request: asyncio.sleep(0, {"id": 1, "data": {"shelf": shelf, "views": next(views)}}))
    chat = calling(app.toolset(WITHIN), Call(name, {"id": "1", **arguments}))
    record = {"id": 1, "data": {"shelf": shelf, "views": 0}}
    assert chat.preview == ({"belongs_to": {"id": 1}} if is_within else record)

    shelf["name"] = "Bottom"
    assert chat.approve().outcome == ("done" if is_within else "approval-requested")
    assert (chat.approve().outcome, len(writes(app))) == ("done", 1)


@only_page_held
def test_a_page_that_holds_its_chat_withdraws_the_writes_that_have_not_started(calling, app):
    may_end = threading.Event()
    app.answers["post"] = lambda request: asyncio.to_thread(may_end.wait, 30)
    chat = calling(app.toolset(ITEMS), Answer(*(Call("create", {"title": str(n)}) for n in range(4))))
    approvals = [
        {"approvalId": call["approval"]["id"], "toolCallId": call["toolCallId"], "toolName": "create"}
        for call in chat.calls
    ]
    other_user = chat.copy()
    other_user.name = "bo"

    with ThreadPoolExecutor() as pool:
        pool.submit(chat.approve)
        until(lambda: writes(app))
        answers = chat.op("withdraw", approvals=approvals[:3]), other_user.op("withdraw", approvals=approvals)
        may_end.set()

    outcomes = [(marks_of(call) or {}).get("outcome", "done") for call in chat.calls]
    assert ([each.status_code for each in answers], outcomes) == ([204, 204], ["done", "not_run", "not_run", "done"])
    assert (len(writes(app)), chat.op("withdraw", approvals=[3]).status_code) == (2, 400)


def test_a_secret_in_a_response_reaches_neither_the_model_nor_the_chat(calling, provider):
    record = {"title": "Gate", "hooks": [{"apiKey": "k-81f2-secret"}], "next_page_token": "p-81f2-0002", "token": "ETH"}
    app = Recorder(get=record, patch={"access_token": "t-81f2-secret"})
    calls = (
        Call("read", {"id": 1}),
        Call("change", {"id": 1, "note": "••••••"}),
        Call("change", {"id": 1, "title": "A"}),
    )

    chat = calling(app.toolset(ITEMS), *calls).approve()

    everything = f"{chat.kept}{provider.last}"
    assert ("secret'" in everything or 'secret"' in everything, "p-81f2-0002" in everything, "ETH" in everything) == (
        False,
        True,
        True,
    )
    assert [request.content for request in app.requests if request.content] == [b'{"title":"A"}']


@only_stored
def test_a_stop_lets_the_write_in_progress_finish_and_starts_no_other(calling, app, monkeypatch):
    stopped, stop = threading.Event(), Run.stop
    monkeypatch.setattr(Run, "stop", lambda run, *args, **options: (stop(run, *args, **options), stopped.set()))
    app.answers["post"] = lambda request: asyncio.to_thread(stopped.wait, 30)
    chat = calling(app.toolset(ITEMS), Answer(*(Call("create", {"title": str(n)}) for n in range(3))))

    with ThreadPoolExecutor() as pool:
        pool.submit(chat.approve)
        until(lambda: writes(app))
        chat.op("stop")

    outcomes = [(marks_of(call) or {}).get("outcome", "done") for call in chat.kept]
    assert (len(writes(app)), outcomes) == (1, ["done", "not_run", "not_run"])


def test_writes_of_one_step_run_in_their_order(calling, app):
    ended = []

    async def create(request):
        title = json.loads(request.content)["title"]
        for _ in range(50 if title == "0" else 0):
            await asyncio.sleep(0)
        ended.append(title)

    app.answers["post"] = create
    calling(app.toolset(ITEMS), Answer(*(Call("create", {"title": str(n)}) for n in range(10)))).approve()
    assert ended == [*"0123456789"]


@only_page_held
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (JSONResponse({"detail": "It is not yours."}, 403), "It is not yours."),
        (
            JSONResponse({"detail": [{"loc": ["header", "key"], "msg": "Too short", "input": "s3"}]}, 422),
            "key: Too short",
        ),
        (JSONResponse({"title": ["This field is required."]}, 400), "title: This field is required."),
        (
            JSONResponse({"detail": "Invalid.", "extra": [{"message": "Too long", "key": "title"}]}, 400),
            "Invalid. title: Too long",
        ),
        (PlainTextResponse("Slow down.", 429), "Slow down."),
        (HTMLResponse("<h1>Using the URLconf defined in</h1>", 404), "The app answered 404 Not Found."),
    ],
)
def test_a_refusal_reaches_the_card_and_the_model_with_its_detail(calling, provider, answer, reason):
    chat = calling(Recorder(post=answer).toolset(ITEMS), Call("create")).approve()
    assert (marks_of(chat.kept[0])["reason"], chat.outcome, reason in told(provider)) == (reason, "failed", True)


async def crash(request):
    raise RuntimeError("The database's password is hunter2.")


async def hang(request):
    await request.receive()


@pytest.mark.parametrize(
    "answer",
    [PlainTextResponse("Traceback: hunter2", 500), crash, hang, RedirectResponse("/login", 302)],
    ids=["500", "crash", "timeout", "redirect"],
)
def test_a_write_with_no_clear_answer_may_have_taken_effect_and_a_read_has_failed(calling, provider, answer):
    app = Recorder(get=answer, post=answer)
    toolset = app.toolset(ITEMS, timeout=0.05 if answer is hang else 30)
    chat = calling(toolset, Call("create")).approve()
    assert (chat.outcome, "may have taken effect" in told(provider), len(app.requests)) == ("interrupted", True, 1)
    chat.say("And now?")
    assert ("may have taken effect" in told(provider), "hunter2" in f"{chat.messages}{provider.last}") == (True, False)
    assert (calling(toolset, Call("list")).outcome, "may have" in told(provider)) == ("failed", False)


@only_page_held
def test_a_write_that_could_not_be_sent_has_failed(calling):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        toolset = Recorder().toolset(ITEMS, at=f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert calling(toolset, Call("create")).approve().outcome == "failed"


@only_page_held
def test_a_write_that_points_at_its_record_is_done(calling, provider, app):
    app.answers["post"] = RedirectResponse("/items/1", 303)
    assert (calling(app.toolset(ITEMS), Call("create")).approve().outcome, json.loads(told(provider))) == ("done", GATE)
    app.answers["get"] = Response(status_code=500)
    assert calling(app.toolset(ITEMS), Call("create")).approve().outcome == "interrupted"


def test_a_401_ends_the_run_and_tells_the_page(calling, provider):
    chat = calling(Recorder(get=JSONResponse({"detail": "Expired."}, 401)).toolset(ITEMS), Call("list"))
    *_, details, _ = frames(chat.response)
    assert (details["data"], chat.outcome, len(provider.received)) == ({"code": "auth", "status": 401}, "failed", 1)


def endless(media_type):
    async def chunks():
        while True:
            yield b"data: 1\n" * 20_000

    return lambda request: asyncio.sleep(0, StreamingResponse(chunks(), media_type=media_type))


@only_page_held
@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Response(status_code=204), "is empty"),
        (JSONResponse(None), "is empty"),
        (Response("a;é".encode("latin-1"), media_type="text/csv; charset=latin-1"), "a;é"),
        (Response(b"\x89PNG", media_type="image/png"), "The response is a file (image/png)"),
        (Response(b"{not json", media_type="application/json"), "{not json"),
        (Response(rb'["\ud83d"]', media_type="application/json"), r"\ud83d"),
        (Response(b"[" * 900 + b"]" * 900, media_type="application/json"), "[[["),
        (JSONResponse({"job": 1, "success": False}), '"success":false'),
        (
            JSONResponse([1], headers={"link": '</items?skip=1>; rel="next"', "set-cookie": "a=b"}),
            '{"link":"</items?skip=1>; rel=\\"next\\"","result":[1]}',
        ),
        (endless("text/event-stream"), "a stream of text/event-stream"),
        (endless("text/plain"), "[Cut here: the response is too long."),
    ],
)
def test_any_response_of_a_read_that_succeeded_is_done(calling, provider, answer, said):
    chat = calling(Recorder(get=answer).toolset(ITEMS), Call("list"))
    assert (chat.outcome, said in told(provider)) == ("done", True)


@only_page_held
@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"count": 5_000, "page": {"rows": rows}}])
def test_a_long_list_is_cut_between_items_with_a_note_of_how_to_page(calling, provider, wrap):
    rows = [{"id": n, "title": f"Item {n}"} for n in range(5_000)]
    calling(Recorder(get=wrap(rows)).toolset(ITEMS), Call("list"))
    result = json.loads(told(provider))
    shown = int(result["note"].split()[5])
    assert (result["result"], 100 < shown < 2_000) == (wrap(rows[:shown]), True)
    assert ("of the 5000 items" in result["note"], result["note"].endswith("It takes: skip.")) == (True, True)
