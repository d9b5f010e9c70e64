"""A cassette goes into a repository, so it holds no key, password, cookie or account id."""

import base64
import gzip
import json

import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from tests.support.providers import Answer, Call
from tests.support.serving import serve

pytest_plugins = ["pytester"]


def test_a_providers_headers_and_errors_leave_no_secret(project, upstream):
    key, organization = project.environment["ANTHROPIC_API_KEY"], "7f1d3c52-aaaa-bbbb-cccc-123456789012"
    upstream.headers = [(b"set-cookie", b"_cfuvid=PRIVATEcookie123; path=/")]
    upstream.headers += [(b"anthropic-organization-id", organization.encode())]
    error = f"{key} of {organization}, org-PRIVATEabcdefghijkl and sk-PRIVATE************wxyz is over its limit."
    upstream.will(Answer(status=429, error=error), Call("add_todo", {"text": "Milk"}), "Added.")
    project.edit(
        "tests/test_copilot.py",
        "    assert page.send",
        '    with pytest.raises(Exception, match="rate limit"): page.send("Hi")\n    assert page.send',
    )
    project.record().assert_outcomes(passed=1)
    text = project.cassette.read_text()

    assert "is over its limit" in text
    assert [secret for secret in (key, organization, "PRIVATE", "127.0.0.1") if secret in text] == []


async def cloud(scope, receive, send):
    """Signs in with a form, redirects, and compresses, as a cloud's API does."""
    path = Request(scope).url.path
    if path == "/token":
        response = JSONResponse({"access_token": "PRIVATE-access-token"})
    elif path.endswith("/old"):
        response = RedirectResponse("/v1/projects/PRIVATE-project/new?sig=PRIVATE")
    else:
        response = Response(gzip.compress(b"Zipped."), headers={"content-encoding": "gzip"})
    await response(scope, receive, send)


@pytest.mark.parametrize("client", ["httpx2.Client(follow_redirects=True)", "requests.Session()"])
def test_credentials_in_paths_queries_and_bodies_are_hidden_and_still_replay(project, monkeypatch, client):
    project.write(
        "tests/test_copilot.py",
        f"""
        import os, httpx2, pytest, requests

        @pytest.mark.pilot_vcr
        def test_adds():
            url, key = os.environ["CLOUD_BASE_URL"], os.environ["CLOUD_SECRET"]
            with {client} as http:
                token = http.post(url + "/token", data={{"client_secret": key}}).json()["access_token"]
                headers = {{"authorization": "Bearer " + token, "cookie": "session=PRIVATE-cookie"}}
                old = url + "/v1/projects/PRIVATE-project/old"
                assert http.post(old, params={{"key": key}}, headers=headers, json={{"api_key": key}}).text == "Zipped."
        """,
    )
    with serve(cloud) as url:
        project.environment = {"CLOUD_BASE_URL": url, "CLOUD_SECRET": "PRIVATE-client-secret"}
        project.record().assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)

    assert "PRIVATE" not in project.cassette.read_text()
    assert "body: Zipped." in project.cassette.read_text()


async def shop(scope, receive, send):
    request = Request(scope, receive)
    if request.url.path == "/login":
        response = Response('{"user": "ann",  "accessToken": "PRIVATE-access-1", "token": "PRIVATE"}')
    elif request.url.path == "/events":
        response = Response('data: {"password": "PRIVATE"}\n\n', media_type="text/event-stream")
    else:
        response = JSONResponse({"nextPageToken": None if "pageToken" in request.query_params else "page-2-of-2"})
    await response(scope, receive, send)


def test_a_tools_passwords_and_tokens_are_hidden_and_the_rest_is_kept(project):
    project.write(
        "tests/test_copilot.py",
        """
        import os, httpx2, pytest

        @pytest.mark.pilot_vcr
        def test_adds():
            password = os.environ["SHOP_LOGIN"]
            with httpx2.Client(base_url=os.environ["SHOP_BASE_URL"]) as http:
                http.post("/note", content=f"I will sign in with {password} now")
                http.post("/login", data={"user[password]": "PRIVATE"}, params={"accessToken": "PRIVATE"})
                http.post("/login", data={"passwd": "PRIVATE"}, files={"note": b"Hello"})
                body = {"user": {"password": password}, "token": "PRIVATE", "max_tokens": 4096}
                login = http.post("/login", json=body)
                http.post("/note", content=f"It said {login.text}")
                assert http.get("/events").text.startswith("data: {")
                path = f"/items/{login.json()['accessToken']}"
                page = http.get(path).json()["nextPageToken"]
                assert page == "page-2-of-2"
                assert http.get(path, params={"pageToken": page}).json() == {"nextPageToken": None}
        """,
    )
    with serve(shop) as url:
        project.environment = {"SHOP_BASE_URL": url, "SHOP_LOGIN": "PRIVATE-password"}
        project.record().assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)
    text = project.cassette.read_text()
    assert "PRIVATE" not in text
    assert all(kept in text for kept in ("max_tokens: 4096", "pageToken=page-2-of-2", '"user": "ann"'))

    project.edit("tests/test_copilot.py", "I will sign in", "I may sign in")
    project.run().assert_outcomes(failed=1)


SIGNS_IN = '''
    import os, httpx2, pytest
    from agentickit_pai.testing import Page
    from app import pilot

    @pytest.mark.pilot_vcr
    def test_adds():
        page = Page(pilot)
        page.state("profile", {"name": "Ann", "api_key": "PRIVATE"}, description="The user")

        @page.action
        def sign_in(password: str):
            """Sign in."""
            return httpx2.post(os.environ["SHOP_BASE_URL"] + "/login", json={"password": password}).json()

        assert page.send("Sign in with PRIVATE-password-1").text == "Done."
'''


@pytest.mark.parametrize("has_versions", [True, False])
def test_a_password_that_passes_through_the_model_is_hidden_in_its_stream_too(project, upstream, has_versions):
    project.write("tests/test_copilot.py", SIGNS_IN)
    upstream.will(Call("sign_in", {"password": "PRIVATE-password-1"}), "Done.")
    with serve(shop) as url:
        project.environment["SHOP_BASE_URL"] = url
        project.record().assert_outcomes(passed=1)
    text = project.cassette.read_text()
    assert [piece for piece in ("PRIV", "VATE", "word-1") if piece in text] == []
    assert f"calls: sign_in {json.dumps({'password': 'stand-in-for-a-secret'})}" in text

    if not has_versions:
        project.cassette.write_text(text.replace("versions:", "unknown:"))
        project.edit("app.py", "Be kind.", "Be nice.")
    project.run().assert_outcomes(passed=1)


def test_a_cassette_in_which_an_earlier_release_left_a_password_still_replays(project):
    project.write(
        "tests/cassettes/test_copilot/test_adds.yaml",
        """
        agentickit_pai_cassette: 1
        environment: {}
        exchanges:
        - request: {method: POST, path: '/login?accessToken=abc', body: {password: hunter2, pin_token: 123456}}
          response: {status: 200, headers: {}, body: '{"token": "old-token-1"}'}
        - request: {method: POST, path: /items/old-token-1, body: {token: old-token-1}}
          response: {status: 200, headers: {}, body: Fine.}
        """,
    )
    project.write(
        "tests/test_copilot.py",
        """
        import httpx2, pytest

        @pytest.mark.pilot_vcr
        def test_adds():
            with httpx2.Client(base_url="http://127.0.0.1:9") as http:
                login = http.post("/login?accessToken=abc", json={"password": "hunter2", "pin_token": 123456})
                assert login.json() == {"token": "old-token-1"}
                assert http.post("/items/old-token-1", json=login.json()).text == "Fine."
        """,
    )
    project.run().assert_outcomes(passed=1)


def test_an_attachment_is_kept_as_a_digest_that_still_tells_files_apart(project, upstream):
    picture = project.path / "photo.png"
    picture.write_bytes(bytes(range(256)) * 40)
    project.edit("tests/test_copilot.py", '"Add milk"', '"Add milk", files=["photo.png"]')
    upstream.will(Call("add_todo", {"text": "Milk"}), "Added.")
    project.record()
    project.run().assert_outcomes(passed=1)
    assert base64.b64encode(picture.read_bytes()[:60]).decode() not in project.cassette.read_text()

    picture.write_bytes(bytes(range(256)) * 41)
    project.run().stdout.fnmatch_lines(["-*data: <13656 bytes, sha256 *>", "+*data: <13996 bytes, sha256 *>"])
