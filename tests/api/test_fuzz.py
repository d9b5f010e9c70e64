"""Whatever the model writes, its view gets exactly those values and no other view runs, or nothing is sent."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .apps.database import Seen, db
from .sites import Use

pytestmark = pytest.mark.full

AWKWARD = [
    *("", " ", " a ", ".", "..", "...", "../x", "a/b", "/", "a/", "\\", "..\\x", "all/payroll", "all%2Fpayroll"),
    *("%", "%2F", "%2e%2e", "%252F", "%00", "a?b=c", "a#b", "a;b", "a&tag=b", "a+b", "a,b", "a=b", "a:b", "@"),
    *("{name}", "{board}", "{}", "a\nb", "a\n", "\r\n", "\t", "\x00", "null", "true", "0", "[]", '"', "'"),
    *("é", "e\u0301", "日本語", "🙂", "\u202e", "\u2215", "\uff0f", "x" * 300),
]

text = st.sampled_from(AWKWARD) | st.text(max_size=8)
texts = st.lists(text.filter(bool), min_size=1, max_size=3)
ids = st.sampled_from([1, 3])
item_fields = {"note": st.none() | text, "done": st.booleans(), "tags": st.lists(text, max_size=3)}
item = st.fixed_dictionaries({"title": text}, optional=item_fields)
outline = st.recursive(
    st.fixed_dictionaries({"title": text}),
    lambda inner: st.fixed_dictionaries({"title": text, "children": st.lists(inner, max_size=2)}),
    max_leaves=5,
)
# Each view should be given these. A query or a form has no empty value: DRF forbids one, and FastAPI drops it.
VALUES = {
    "list_items": st.fixed_dictionaries({}, optional={"q": text.filter(bool), "done": st.booleans(), "tag": texts}),
    "read_item": st.fixed_dictionaries({"id": st.integers(0, 2**70)}),
    "delete_item": st.fixed_dictionaries({"id": ids}),
    "create_item": st.fixed_dictionaries({"body": item}),
    "import_items": st.fixed_dictionaries({"body": st.lists(item, max_size=3)}),
    "update_item": st.fixed_dictionaries(
        {"id": ids, "body": st.fixed_dictionaries({}, optional={"title": text, **item_fields})}
    ),
    "save_outline": st.fixed_dictionaries({"body": outline}),
    "read_label": st.fixed_dictionaries({"board": text, "name": text}),
    "rename_label": st.fixed_dictionaries({"board": text, "name": text, "body": st.fixed_dictionaries({"name": text})}),
    "send_feedback": st.fixed_dictionaries(
        {
            "body": st.fixed_dictionaries(
                {"message": text.filter(bool)}, optional={"urgent": st.just(True), "topics": texts}
            )
        }
    ),
}
PREVIEWS = {"update_item": "read_item", "delete_item": "read_item", "rename_label": "read_label"}


class Fuzzer:
    def __init__(self, site, model):
        self._site, self._model, self._requests = site, model, []
        self._headers = site.headers("ada")
        site.watch(self._requests.append)
        site.add_copilot()
        # The document is read now, and not in the first example.
        site.open().send("Hi")

    def check(self, view, values):
        """Returns whether the call was sent."""
        db.reset()
        self._requests.clear()
        self._model.will(Use(view, self._arguments(view, values)))
        page = self._site.page(self._headers)
        reply = page.send("Go")
        [call] = (page.approve() if reply.waiting else reply).calls
        if not self._requests:
            assert call.error
            return False
        place = {name: value for name, value in values.items() if name != "body"}
        previews = [Seen(PREVIEWS[view], "ada", place)] * 2 if view in PREVIEWS else []
        assert db.seen == [*previews, Seen(view, "ada", values)], call
        assert len(self._requests) == len(db.seen)
        return True

    def _arguments(self, view, values):
        arguments = {self._site.id_name if name == "id" else name: value for name, value in values.items()}
        if view not in ("import_items", "rename_label"):
            arguments |= arguments.pop("body", {})
        return arguments


@pytest.fixture
def fuzzer(site, model):
    return Fuzzer(site, model)


@pytest.mark.parametrize("view", VALUES)
def test_generated_arguments(view, fuzzer):
    @settings(max_examples=10)
    @given(VALUES[view])
    def check(values):
        # Only a path has values that cannot be sent.
        assert fuzzer.check(view, values) or "board" in values

    check()


def test_each_awkward_string_in_a_path(fuzzer):
    sent = [name for name in AWKWARD if fuzzer.check("read_label", {"board": "staff", "name": name})]

    assert {" a ", "a?b=c", "a#b", "a+b", "{board}", "日本語", "..."} <= set(sent)


def test_each_awkward_string_in_a_query_a_body_and_a_form(fuzzer):
    assert fuzzer.check("list_items", {"tag": AWKWARD})
    assert fuzzer.check("create_item", {"body": {"title": "All", "tags": AWKWARD}})
    assert fuzzer.check("send_feedback", {"body": {"message": "All", "topics": AWKWARD}})
