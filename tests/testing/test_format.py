"""Users keep their cassettes, so the format is a promise."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from agentickit_pai.testing.cassettes import files
from agentickit_pai.testing.cassettes.exchanges import Cassette, Exchange, Request, Response

pytest_plugins = ["pytester"]

# Synthetic. Every release must replay this text, so it is never edited.
FORMAT_1 = """\
agentickit_pai_cassette: 1
environment:
  SHOP_API_KEY: stand-in-for-a-secret
  SHOP_BASE_URL: http://stand-in.invalid/v1
exchanges:
# says: Café
- request:
    method: POST
    path: /v1/chat?a=1&key=stand-in-for-a-secret
    body:
      prompt: |-
        Be brief.
        Be kind.
      temperature: 1.0
      stream: true
      calls:
      - pyd_ai_00000000000000000000000000000001
      - pyd_ai_00000000000000000000000000000002
      - pyd_ai_00000000000000000000000000000001
      file: <2048 bytes, sha256 b2a3a502fdfc34f4>
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"choices": [{"delta": {"content": "Café"}}]}
- in_teardown: true
  request:
    method: GET
    path: /v1/logo
    body: null
  response:
    status: 200
    headers: {}
    body: !!binary |
      /wA=
"""
TEST = r"""
    import os, httpx2, pytest

    URL, KEY = os.environ.get("SHOP_BASE_URL"), os.environ.get("SHOP_API_KEY")
    ONE, TWO = "pyd_ai_" + "a" * 32, "pyd_ai_" + "b" * 32

    @pytest.fixture
    def logo():
        yield
        assert httpx2.get(URL + "/logo").content == b"\xff\x00"

    @pytest.mark.pilot_vcr("kept")
    def test_kept(logo):
        body = dict(file="a" * 2048, calls=[ONE, TWO, ONE], stream=True, temperature=1, prompt="Be brief.\nBe kind.")
        text = httpx2.post(URL + "/chat", params={"key": KEY, "a": 1}, json=body).text
        assert text == 'data: {"choices": [{"delta": {"content": "Café"}}]}\n\n'
"""


@pytest.fixture
def kept(project):
    project.write("tests/test_copilot.py", TEST)
    project.write("tests/cassettes/test_copilot/kept.yaml", FORMAT_1)
    return project.cassette.with_name("kept.yaml")


@pytest.mark.parametrize(
    "saved",
    [FORMAT_1, "\ufeff" + FORMAT_1, FORMAT_1.replace("\n", "\r\n"), FORMAT_1.rstrip(), f"# Ours.\n---\n{FORMAT_1}"],
    ids=["as written", "byte-order mark", "CRLF", "no last newline", "a note on top"],
)
def test_format_1_replays_whatever_the_order_of_keys_and_the_made_up_ids(project, kept, saved):
    kept.write_bytes(saved.encode())
    project.run().assert_outcomes(passed=1)


@pytest.mark.parametrize(("old", "new"), [("[ONE, TWO, ONE]", "[ONE, TWO, TWO]"), ("stream=True", "stream=1")])
def test_a_request_that_only_looks_the_same_does_not_match(project, kept, old, new):
    project.edit("tests/test_copilot.py", old, new)
    project.run().stdout.fnmatch_lines(["Request 1, * is not what was recorded:"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "*it is empty or was written by another tool."),
        (b"interactions: []\nversion: 1\n", "*written by another tool."),
        (FORMAT_1.encode("utf-16"), "*not UTF-8 text."),
        (FORMAT_1.replace("cassette: 1", "cassette: 2").encode(), "*format 2, which needs a newer agentickit-pai."),
        (FORMAT_1.replace("# says", "<<<<<<< HEAD\n# says").encode(), "*merge conflict at line 6."),
        (FORMAT_1.replace("    method", "\tmethod").encode(), "*not valid YAML*"),
        (FORMAT_1[: FORMAT_1.index("  response")].encode(), "*exchanges.0.response: Field required."),
    ],
    ids=["empty", "vcrpy's own", "UTF-16", "newer", "conflict", "tab", "cut short"],
)
def test_a_cassette_that_cannot_be_read_says_why_and_is_left_alone(project, kept, content, cause):
    kept.write_bytes(content)
    project.run("--record-mode=once").stdout.fnmatch_lines([f"The cassette cannot be read. {cause}", "To record it: *"])

    assert kept.read_bytes() == content


texts = st.text(st.sampled_from(" \n\r\t#:-.'\"|>\\\x00\x85\u2028\ufeffé😀a1")) | st.sampled_from(
    ["no", "null", "2030-01-02", "1e3", "=", "<<", "a\n...\n", "<<<<<<< HEAD\n", "exchanges:\n"]
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@given(sent=json_values, received=texts | st.binary(max_size=8))
@example(sent=None, received='data: {"delta": {"text": "a\\nb\\u2028c\\ud83d"}}\n\n')
def test_any_traffic_is_read_back_as_it_was_written(tmp_path, sent, received):
    exchange = Exchange(Request("POST", "/", sent), Response(200, {}, received))
    files.write(tmp_path / "any.yaml", Cassette({}, [exchange, exchange]))

    assert list(files.read(tmp_path / "any.yaml").exchanges) == [exchange, exchange]
