"""A tool reads a response's headers in a replay as it did in the recording. The servers are scripted and local."""

from starlette.requests import Request
from starlette.responses import JSONResponse

from tests.support.providers import Answer, Call
from tests.support.serving import serve

from .test_upgrades import TEST_FILE

pytest_plugins = ["pytester"]

ORDINARY = {
    "etag": 'W/"abc123"',
    "retry-after": "0",
    "x-total-count": "3",
    "x-next-page-token": "eyJwYWdlIjoyfQ",
    "x-next-key": "item-0000000002",
    "x-ratelimit-remaining-tokens": "59000",
    "x-account-ratelimit": "5000",
    "x-project-count": "12",
    "content-disposition": 'attachment; filename="items.json"',
}
PRIVATE = ("x-auth-token", "x-api-key", "x-session", "x-csrf", "x-account-id", "x-amz-signature", "authorization")


async def shop(scope, receive, send):
    request = Request(scope)
    page = int(request.query_params.get("page", 1))
    response = JSONResponse([page], 201 if request.method == "POST" else 200, ORDINARY)
    response.headers.update({name: f"PRIVATE{at}" for at, name in enumerate(PRIVATE)})
    response.headers["location"] = f"{request.base_url}projects/42?b=1&a=%7E"
    response.headers.append("link", f'<{request.base_url}items?page=1>; rel="first"')
    if page < 3:
        url = request.url.replace(query=f"page={page + 1}&access_token=PRIVATE-token-1")
        response.headers.append("link", f'<{url}>; rel="next"')
    response.set_cookie("csrftoken", "PRIVATE-cookie-1")
    response.set_cookie("sid", "PRIVATE")
    await response(scope, receive, send)


PAGES = f"""
    import os, httpx2, pytest, requests
    from agentickit_pai.testing import Page
    from app import pilot

    @pytest.mark.pilot_vcr
    @pytest.mark.parametrize("client", [httpx2.Client, requests.Session], ids=["httpx", "requests"])
    def test_pages(client):
        page, base = Page(pilot), os.environ["SHOP_BASE_URL"]

        @page.action
        def list_items():
            "List the items."
            items, url = [], base + "/accounts/PRIVATE-account/items"
            with client() as http:
                while url:
                    assert url.startswith(base + "/accounts/PRIVATE-account/")
                    response = http.get(url)
                    items += response.json()
                    url = response.links.get("next", {{}}).get("url")
                assert {ORDINARY}.items() <= {{name.lower(): value for name, value in response.headers.items()}}.items()
                assert http.head(base).headers["content-length"] == response.headers["content-length"] == "3"
                headers = {{"x-csrftoken": response.cookies["csrftoken"], "x-auth": response.headers["x-auth-token"]}}
                made = http.post(base, headers=headers).headers["location"]
            assert made == base + "/projects/42?b=1&a=%7E"
            return {{"items": items, "made": made}}

        assert page.send("List them").calls[0].output["items"] == [1, 2, 3]
"""


def test_a_tool_that_pages_by_link_replays_and_leaves_no_secret_or_host(project, upstream):
    project.write(TEST_FILE, PAGES)
    upstream.will(Call("list_items"), "Three.", Call("list_items"), "Three.")
    with serve(shop) as url:
        project.environment["SHOP_BASE_URL"] = url
        project.record().assert_outcomes(passed=2)
    project.run().assert_outcomes(passed=2)

    text = "".join(path.read_text() for path in project.cassette.parent.iterdir())
    assert [word for word in ("PRIVATE", "127.0.0.1") if word in text] == []


def test_a_providers_word_on_retrying_is_replayed(project, upstream):
    upstream.will(Answer(status=500, error="Down."), Call("add_todo", {"text": "Milk"}), "Added.")
    project.edit(
        TEST_FILE, "    assert page.send", '    with pytest.raises(Exception): page.send("Hi")\n    assert page.send'
    )
    project.record().assert_outcomes(passed=1)
    project.run().assert_outcomes(passed=1)
