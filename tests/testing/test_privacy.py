"""A cassette goes into a repository, so it holds no key, cookie or account id."""

import base64
import gzip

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
