"""What `ignore=` matches is new in each run. The servers are scripted and local, so all of this is synthetic."""

import asyncio
import json
import re
from datetime import UTC, datetime
from uuid import uuid4

from starlette.requests import Request
from starlette.responses import JSONResponse

from agentickit_pai.testing.cassettes.edits import edit_answer
from tests.released.complaint import MODELS, scripted_servers
from tests.support.providers import Answer, Call
from tests.support.serving import serve

from .test_upgrades import TEST_FILE, as_if_older

pytest_plugins = ["pytester"]

UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"
CREATES_AND_DELETES = r"""
    import os, pathlib, uuid, pytest
    from pydantic_ai import Agent
    from agentickit_pai import create_pilot_handler
    from agentickit_pai.testing import Page
    from tests.released.complaint import MODELS

    IGNORE = [r"\b[0-9a-f]{8}-[0-9a-f-]{27}", r'"number": ?\d+']
    FORMATS = [pytest.param(MODELS[name], marks=pytest.mark.pilot_vcr(name, ignore=IGNORE), id=name) for name in MODELS]

    @pytest.mark.parametrize("model", FORMATS)
    def test_deletes(model):
        rows, deleted, first = [], [], int(os.environ["FIRST"])

        def create():
            rows.append({"id": str(uuid.uuid4()), "number": first + len(rows)})
            return rows[-1] | ({"is_new": True} if first > 100 else {})

        def delete(id: str, number: int, copies: int, note: str):
            deleted.append(({"id": id, "number": number}, copies, note))

        page = Page(create_pilot_handler(model=model, agent=Agent(tools=[create, delete])))
        reply = page.send("Make two and delete both")
        one, two = rows
        assert sorted(deleted, key=lambda each: each[0]["number"]) == [(row, 7, "Of\n" + row["id"]) for row in rows]
        assert reply.text == f"7 copies of {two['id']} and {one['id']} are gone."
"""


def delete_both(body):
    ids = list(dict.fromkeys(re.findall(UUID, json.dumps(body))))
    if len(ids) < 2:
        return Answer(Call("create"))
    if "Of\\" not in json.dumps(body):
        calls = [
            Call("delete", {"id": ids[at], "number": 7 + at, "copies": 7, "note": f"Of\n{ids[at]}"}) for at in (1, 0)
        ]
        return Answer(*calls)
    return Answer(*re.findall(".{1,5}", f"7 copies of {ids[1]} and {ids[0]} are gone."))


def test_in_each_format_calls_and_text_get_the_new_ids_even_after_an_upgrade(project, monkeypatch):
    project.write(TEST_FILE, CREATES_AND_DELETES)
    monkeypatch.setenv("FIRST", "7")
    with scripted_servers(chats=0) as provider:
        provider.intercept = delete_both
        project.run("--record-mode=once").assert_outcomes(passed=len(MODELS))
    # The recorded second number is now the first.
    monkeypatch.setenv("FIRST", "8")
    project.run().assert_outcomes(passed=len(MODELS), warnings=0)

    for name in MODELS:
        as_if_older(project.cassette.with_name(f"{name}.yaml"))
    monkeypatch.setenv("FIRST", "500")
    project.run().assert_outcomes(passed=len(MODELS), warnings=len(MODELS))


def replacing(old, new):
    return lambda text: [(*match.span(), new) for match in re.finditer(old, text)]


def test_calls_that_are_streamed_side_by_side_are_edited_each_by_itself():
    def stream(*pieces):
        calls = ({"index": index, "function": {"arguments": text}} for index, text in pieces)
        return "".join(f"data: {json.dumps({'choices': [{'delta': {'tool_calls': [call]}}]})}\n\n" for call in calls)

    recorded = stream((0, '{"id": "ro'), (1, '{"id": "r'), (0, 'w-1"}'), (1, 'ow-1"}'))
    replayed = stream((0, '{"id": "row-22'), (1, '{"id": "row-22'), (0, '"}'), (1, '"}'))
    assert edit_answer(recorded, replacing("row-1", "row-22"), is_stream=True) == replayed


def test_an_answer_that_is_not_streamed_is_edited_and_its_envelope_is_not():
    def answer(number):
        blocks = [{"type": "text", "text": f"It is {number}."}, {"type": "tool_use", "input": {"id": number}}]
        return json.dumps({"id": "msg_7", "content": blocks, "usage": {"output_tokens": 7}})

    assert edit_answer(answer(7), replacing("7", "12"), is_stream=False) == answer(12)


async def shop(scope, receive, send):
    """It repeats what it is sent."""
    request = Request(scope, receive)
    body = await request.json() if request.method == "POST" else {}
    said = {**body, **request.query_params, "path": request.url.path, "key": request.headers.get("idempotency-key")}
    await JSONResponse(said, headers={"location": f"/items/{body.get('id')}"})(scope, receive, send)


OWN_TRAFFIC = r"""
    import datetime, os, uuid, httpx2, pytest, requests

    @pytest.mark.parametrize("http", [httpx2, requests], ids=["httpx", "requests"])
    @pytest.mark.pilot_vcr(ignore=[r"[0-9a-f]{8}-[0-9a-f-]{27}", r"\d{4}-\d\d-\d\dT[\d:.]+"])
    def test_shop(http):
        url, now = os.environ["SHOP_BASE_URL"], datetime.datetime.now().isoformat()
        one, two, key, project = (str(uuid.uuid4()) for _ in range(4))
        for each in (one, two):
            made = http.post(url + "/items", json={"id": each, "name": "first" if each == one else "second"})
            assert (made.json()["id"], made.headers["location"]) == (each, f"/items/{each}")
        for each in [one, two][:: int(os.environ["ORDER"])]:
            assert http.get(f"{url}/items/{each}").json()["path"] == f"/items/{each}"
        http.put(url + "/items", data={"at": now})
        said = http.get(f"{url}/projects/{project}", params={"since": now}, headers={"Idempotency-Key": key}).json()
        assert said == {"path": f"/projects/{project}", "since": now, "key": key}
"""


def test_a_tools_own_responses_repeat_the_new_ids_from_its_urls_headers_and_bodies(project, monkeypatch):
    project.write(TEST_FILE, OWN_TRAFFIC)
    with serve(shop) as url:
        project.environment = {"SHOP_BASE_URL": url, "ORDER": "1"}
        project.record().assert_outcomes(passed=2)
    monkeypatch.setenv("ORDER", "-1")
    project.run().assert_outcomes(passed=2)


NOT_GUESSED = r"""
    import os, pytest
    from agentickit_pai.testing import Page
    from app import pilot

    def deleted_after(*results):
        page, results, deleted = Page(pilot), list(results), []
        page.action(lambda: results.pop(0), name="read", description="Read.")
        page.action(lambda id: deleted.append(id), name="delete", description="Delete.")
        page.send("Go")
        return deleted

    ROWS = os.environ["ROWS"].split()
    pytestmark = pytest.mark.pilot_vcr(ignore=[r"row-\d+"])

    def test_a_list_in_another_order():
        assert deleted_after(ROWS[0], ROWS[1], sorted(ROWS)) == [ROWS[0], "row-12"]

    def test_one_value_that_is_now_two():
        assert deleted_after(ROWS[0], ROWS[-1] if ROWS[0] != "row-1" else "row-1") == [ROWS[0]]
"""


def test_an_id_is_never_guessed(project, upstream, monkeypatch):
    project.write(TEST_FILE, NOT_GUESSED)
    monkeypatch.setenv("ROWS", "row-1 row-2")
    reads = [Call("read") for _ in range(5)]
    deletes = [Call("delete", {"id": row}) for row in ("row-1", "row-12", "row-1")]
    upstream.will(*reads[:3], *deletes[:2], "Done.", *reads[3:], deletes[2], "Done.")
    project.record().assert_outcomes(passed=2)
    monkeypatch.setenv("ROWS", "row-9 row-8")
    result = project.run()

    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*replayed 'row-1' as it was recorded*: 'row-8', 'row-9'.*"])


FRESH = """
    import concurrent.futures, datetime, os, secrets, socket, time, unittest.mock, uuid, httpx2, pytest, app

    pytestmark = pytest.mark.pilot_vcr
    VALUES = {
        "uuid": lambda: str(uuid.uuid4()),
        "hex": lambda: "ord_" + secrets.token_hex(6),
        "short": lambda: uuid.uuid4().hex[:8],
        "urlsafe": secrets.token_urlsafe,
        "time": lambda: datetime.datetime.now(datetime.UTC).isoformat(),
    }

    def post(value):
        return httpx2.post(os.environ["SHOP_BASE_URL"], json={"id": value}).json()

    @pytest.mark.parametrize("kind", VALUES)
    def test_fresh(kind):
        print("It ran.")
        post(VALUES[kind]())

    def test_no_response():
        with socket.socket() as closed, pytest.raises(httpx2.ConnectError):
            closed.bind(("127.0.0.1", 0))
            httpx2.get(f"http://127.0.0.1:{closed.getsockname()[1]}/stock")

    TOKEN = "made-up-token-1"

    def test_expects_a_secret():
        assert httpx2.get(os.environ["SHOP_BASE_URL"]).cookies["session"] == TOKEN

    @pytest.fixture(scope="module")
    def seeded():
        with unittest.mock.patch("os.urandom", lambda size: bytes(range(size))):
            yield

    @pytest.fixture
    def pool():
        with concurrent.futures.ThreadPoolExecutor() as pool:
            yield pool
            httpx2.get(os.environ["SHOP_BASE_URL"] + "/finish")

    @pytest.mark.pilot_vcr(ignore=[r"\\?id=[\\w-]+", "note=[^&]+"])
    def test_constants_and_a_servers_own_values(seeded, pool):
        url, kept = os.environ["SHOP_BASE_URL"], {"session": TOKEN}
        httpx2.post(url, params={"id": secrets.token_hex()}, data={"note": f"a & {secrets.token_hex()}"})
        post(str(uuid.uuid4()))
        assert kept == {"session": TOKEN}
        httpx2.get(url + "/echo", headers={"x-tenant": app.TENANT})
        assert app.TENANT == "acme-corporation"
        post(["3fa85f64-5717-4562-b3fc-2c963f66afa6", "2020-01-01T10:00:00"])
        id, created = httpx2.get(os.environ["SHOP_BASE_URL"] + "/new").json()
        assert post([id, datetime.datetime.fromtimestamp(created).isoformat()]) != TOKEN
        pool.submit(httpx2.get, url + "/slow", verify=False)
        time.sleep(0.1)
"""


def test_a_recording_that_could_not_replay_fails_in_its_one_run_and_gives_the_fix(project):
    may_finish = asyncio.Event()

    async def app(scope, receive, send):
        made = JSONResponse([str(uuid4()), datetime.now(UTC).timestamp()])
        cookie = {"set-cookie": "session=made-up-token-1"}
        if scope["path"] == "/echo":
            cookie["x-tenant"] = "acme-corporation"
        if scope["path"] == "/slow":
            await may_finish.wait()
        if scope["path"] == "/finish":
            may_finish.set()
        await (made if scope["path"] == "/new" else JSONResponse({}, headers=cookie))(scope, receive, send)

    project.write(TEST_FILE, FRESH)
    project.write("app.py", "TENANT = 'acme-corporation'")
    with serve(app) as url:
        project.environment = {"SHOP_BASE_URL": url}
        result = project.record("-rN", "-s")
        result.assert_outcomes(passed=2, failed=6, errors=1)
        assert result.stdout.str().count("It ran.") == 5
        result.stdout.fnmatch_lines(["*GET /stock got no response*", *["*is random.*"] * 4, "*the time of this run.*"])
        result.stdout.fnmatch_lines(["*The test asserts on a text in response 1, to GET /.*"])
        assert [path.stem for path in project.cassette.parent.iterdir()] == ["test_constants_and_a_servers_own_values"]

        patterns = re.findall(r'ignore=\[r"(.*)"\]', result.stdout.str())
        marked = f"[pytest.param(k, marks=pytest.mark.pilot_vcr(ignore=[p])) for k, p in zip(VALUES, {patterns})]"
        project.edit(TEST_FILE, '"kind", VALUES', f'"kind", {marked}')
        project.record("-k", "fresh").assert_outcomes(passed=5)
    project.run("-k", "fresh or constants").assert_outcomes(passed=6)
