"""Any schema and any arguments get a verdict, in limited time and memory."""

import asyncio
import json
import resource
import subprocess
import sys
from random import Random

import jsonschema_rs
import pytest
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from starlette.testclient import TestClient

from agentickit_pai import create_pilot_handler
from agentickit_pai.schemas.validation import mistakes_in
from tests.support.wire import frames, user

from .random_schemas import EXPENSIVE, NODE, any_schema, any_value, layout, nested

RUNS, REFUSED, TOO_COMPLEX = "runs", "refused", "- value: too large or complex to check. Send less at a time."
TEXT = {"type": "string"}


def verdicts(schema, *values):
    """For each value, that the page is told to run it, or the mistakes that the model is told of."""

    async def answer(messages, _):
        calls = [DeltaToolCall("t", json.dumps({"value": v}), tool_call_id=str(n)) for n, v in enumerate(values)]
        yield dict(enumerate(calls)) if len(messages) == 1 else "Sorry."

    # What the model is shown is no object, so each value travels as {"value": …}.
    tools = {"t": {"inputSchema": {**schema, "x-shown": {}}}}
    client = TestClient(create_pilot_handler(model=FunctionModel(stream_function=answer)))
    response = client.post("/", json={"messages": [user("Go")], "tools": tools})
    if response.status_code == 400:
        return [f"{REFUSED}: {response.json()['error']['message']}"]
    last = {frame["toolCallId"]: frame for frame in frames(response) if "toolCallId" in frame}
    errors = (last[str(n)].get("errorText", f"schema:\n{RUNS}") for n in range(len(values)))
    return [error.split("schema:\n")[1].split("\n\n")[0] for error in errors]


def test_a_mistake_deep_in_a_recursive_union_is_pointed_at():
    schema, right = layout("Hello", depth=40)

    runs, wrong = verdicts(schema, right, layout(5, depth=40)[1])

    assert runs == RUNS
    assert wrong == f'- value.root{".children.0" * 40}.text: 5 is not of type "string"'


def tagged(tag, **fields):
    return {"type": "object", "properties": {"tag": {"const": tag}, **fields}, "required": ["tag", *fields]}


@pytest.mark.parametrize(
    ("union", "value", "told"),
    [
        (
            {"anyOf": [TEXT, {"type": "null"}]},
            1,
            ': matches none of its options: 1 is not of type "string"; 1 is not of type "null"',
        ),
        ({"anyOf": [{"type": "null"}, tagged("a", x=TEXT)]}, {"tag": "a", "x": 1}, '.x: 1 is not of type "string"'),
        ({"oneOf": [tagged("a"), tagged("b", x=TEXT)]}, {"tag": "b"}, ': "x" is a required property'),
        (
            {"oneOf": [tagged("a"), tagged("b")]},
            {"tag": "c"},
            ': matches none of its options: "a" was expected; "b" was expected',
        ),
        ({"oneOf": [TEXT, {"minLength": 1}]}, "a", ": matches several options, and must match only one"),
    ],
    ids=["type", "nullable", "tag", "unknown tag", "ambiguous"],
)
def test_a_union_is_explained_by_the_option_that_was_meant(union, value, told):
    name = "a/~ é%20"

    assert verdicts({"properties": {name: union}}, {name: value}) == [f"- value.{name}{told}"]


def test_any_wrong_value_gets_an_explanation_and_no_right_one_does():
    """Not through the handler, which would start a process for most of these."""
    seen = set()
    for seed in range(100):
        random = Random(seed)
        schema, values = any_schema(random), [any_value(random) for _ in range(8)]
        expected = list(map(jsonschema_rs.validator_for(schema).is_valid, values))

        assert [not mistakes_in(schema, value) for value in values] == expected, seed
        seen.update(expected)
    assert seen == {True, False}


def test_an_id_does_not_move_a_reference():
    schema = {"$id": "Order", "items": {"$id": "urn:line", "items": NODE}, "definitions": {"node": TEXT}}

    assert verdicts(schema, [["a"]], [[1]]) == [RUNS, '- value.0.0: 1 is not of type "string"']


@pytest.mark.parametrize(
    ("pattern", "right"),
    [(r"^[\w-.]$", "-"), (r"^[\ud800-\udbff][\udc00-\udfff]$", "😀"), ("^(?:(?:a{1000}){1000}){1000}$|b", "b")],
    ids=["range", "surrogates", "huge"],
)
def test_a_pattern_that_only_javascript_reads_refuses_no_right_value(pattern, right):
    assert verdicts({"type": "string", "pattern": pattern}, right, 1) == [RUNS, '- value: 1 is not of type "string"']


@pytest.mark.parametrize(
    ("pattern", "right", "wrong"),
    [
        (r"^\d+$", "12", "12\n"),
        (r"^[\w.]\W$", "aé", "éa"),
        (r"^\s[^\S\n]$", "\ufeff\xa0", " \n"),
        (r"^.\u{1F600}$", "😀😀", "\r😀"),
        (r"^[[&&~~||+--]+$", "[&~|,", "a"),
        (r"^(?<c>\p{Lu})\k<c>\cJ$", "ÉÉ\n", "ÉA\n"),
        (r"^(?!\.)(?!.*\.\.).+(?<!x)$", "a.b" * 20_000, "a..b"),
    ],
    ids=range(7),
)
def test_a_pattern_means_what_it_does_in_javascript(pattern, right, wrong):
    assert [verdict == RUNS for verdict in verdicts({"pattern": pattern}, right, wrong)] == [True, False]


def test_arguments_that_cannot_be_checked_in_time_do_not_run_and_the_event_loop_goes_on():
    ticks = []

    def tick():
        ticks.append(asyncio.get_running_loop().call_later(0.01, tick))

    async def answer(messages, _):
        if len(messages) == 1:
            tick()
        yield {0: DeltaToolCall("t", json.dumps({"value": "a" * 80 + "!"}))} if len(messages) == 1 else "Sorry."

    client = TestClient(create_pilot_handler(model=FunctionModel(stream_function=answer)))
    body = {"messages": [user("Go")], "tools": {"t": {"inputSchema": {"pattern": r"^(a|aa)+\1(?!a)$"}}}}

    assert TOO_COMPLEX in client.post("/", json=body).text
    assert len(ticks) > 20


def test_references_that_repeat_a_long_text_are_refused():
    (verdict,) = verdicts({"allOf": [NODE] * 200, "definitions": {"node": {"description": "a" * 100_000}}}, 1)

    assert "too large" in verdict


def test_a_number_that_the_page_would_round_goes_back_to_the_model():
    found = verdicts({"items": {"type": "number"}}, [2**53 - 1], [2**53 + 1], [-(10**400)])

    assert ["round" in verdict for verdict in found] == [False, True, True]
    assert verdicts({"$schema": "http://json-schema.org/draft-04/schema#", "enum": [10**400, 10**401]}, 1) == [
        "refused: tools.t.inputSchema.enum: This is not valid JSON Schema."
    ]


def test_a_mistake_deep_in_a_schema_is_pointed_at():
    (verdict,) = verdicts(nested({"minLength": "2"}, lambda inner: {"items": inner}, 3), 1)

    assert "inputSchema.items.items.items.minLength: This is not valid" in verdict


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not enforce the cap on memory.")
@pytest.mark.full
def test_expensive_schemas_get_a_verdict_under_a_cap_on_memory():
    done = subprocess.run([sys.executable, "-m", __name__, "10"], capture_output=True, text=True, timeout=300)

    assert (done.returncode, len(done.stdout.splitlines())) == (0, 10), done.stderr


if __name__ == "__main__":
    # For a longer search: python -m tests.run.test_any_schema 1000
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    for seed in range(int(sys.argv[1])):
        make = EXPENSIVE[seed % len(EXPENSIVE)]
        print(seed, make.__name__, repr(verdicts(*make(Random(seed)))[0][:80]))
