"""How the tools read to the model."""

import jsonschema_rs
import pytest

from .calling import INTEGER, ITEMS, TEXT, Recorder, calling, fields, offered, operation  # noqa: F401

# ruff: noqa: F811

NULL = {"type": "null"}
VALUES = [None, "", "a", "abc", 1, [], ["a"], [None], {}, {"city": "a"}, {"city": None}]


@pytest.mark.parametrize(
    ("field", "has_a_union"),
    [
        ({"anyOf": [{**TEXT, "minLength": 2}, NULL], "default": None, "description": "A name."}, False),
        ({"oneOf": [{**TEXT, "enum": ["a", "b"]}, NULL]}, False),
        ({"oneOf": [{"type": "array", "items": {"anyOf": [TEXT, NULL]}}]}, False),
        ({"anyOf": [fields("city", city=TEXT), NULL]}, False),
        ({"anyOf": [{**TEXT, "const": "a"}, NULL]}, True),
        ({"anyOf": [TEXT, INTEGER, NULL]}, True),
        ({"anyOf": [TEXT, NULL], "type": "string"}, True),
    ],
)
def test_a_field_that_may_be_null_reads_as_one_type_and_takes_the_same_values(field, has_a_union, calling, provider):
    calling(Recorder().toolset({"/a": {"post": operation("save", body=fields(field=field))}}))

    shown = offered(provider)["save"]["parameters"]["properties"]["field"]

    assert ("Of'" in str(shown), shown.get("description")) == (has_a_union, field.get("description"))
    assert [jsonschema_rs.is_valid(shown, each) for each in VALUES] == [
        jsonschema_rs.is_valid(field, each) for each in VALUES
    ]


def test_the_model_is_told_to_leave_fields_out_only_where_that_keeps_them(calling, provider):
    calling(Recorder().toolset({**ITEMS, "/notes": {"post": operation("note", body=fields("text", text=TEXT))}}))

    advised = {name for name, tool in offered(provider).items() if "leave out" in tool["description"].lower()}

    assert advised == {"create", "change"}
    assert "also give the fields that stay" in offered(provider)["replace"]["description"]
