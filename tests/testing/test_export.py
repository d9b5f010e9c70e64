"""A stored chat is exported, and the file is run. The provider is scripted, so the cassettes are synthetic."""

import ast
import base64
import re
import sys
from types import SimpleNamespace
from uuid import uuid4

import pytest
from pydantic_ai import Agent, BinaryContent

from agentickit_pai.testing import Page
from tests.skills.folders import run
from tests.support.providers import Answer, Call

ODD = "\"\"\" ''' \\ \x1b[2J \r\n# \u2028 \u202e\u200f {x} \x00 é 😀"
PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


@pytest.fixture
def shop(handler, provider, tmp_path, monkeypatch):
    agent, url = Agent(), f"sqlite:///{tmp_path}/chats.db"
    shop = SimpleNamespace(refunds=[])

    @agent.tool_plain(requires_approval=True, metadata={"editable": ["cents"]})
    def refund(cents: int):
        shop.refunds.append(cents)
        return "Refunded."

    agent.tool_plain(lambda: BinaryContent(PICTURE, media_type="image/png"), name="chart")
    agent.tool_plain(lambda: {"row": 41, "ref": str(uuid4()), "name": "Printer", "team": 7}, name="open_ticket")
    agent.tool_plain(lambda ticketId, ref, name, team_id: "Closed.", name="close_ticket")
    keeper = handler(agent=agent, chats=url, user=lambda _: "ada")
    shop.page = Page(keeper, chats=True)

    def will(*answers):
        shop.script = answers
        provider.will(*answers)

    def export():
        done = run("chats", "export", "--chats", url, "--user", "ada", "--app", "shop.web:desk", shop.page.chat_id)
        assert done.exit_code == 0, done.output
        return done.stdout

    def replay(source, *script):
        """Runs the file on a handler with chats and on one without. Returns what the model was last told by each."""
        told = []
        for desk in (keeper, handler(agent=agent)):
            provider.will(*(script or shop.script))
            monkeypatch.setitem(sys.modules, "shop.web", SimpleNamespace(desk=desk))
            exec(source, module := {})
            (test,) = (value for name, value in module.items() if name.startswith("test_"))
            test()
            assert provider.answers == []
            told.append(conversation(provider))
        return told

    shop.will, shop.export, shop.replay = will, export, replay
    return shop


def conversation(provider):
    return [(message["role"], message.get("content")) for message in provider.last["messages"]]


def test_a_browser_tool_an_approval_with_an_edit_and_a_refusal_play_as_they_did(provider, shop):
    page, ids = shop.page, iter([7, 8])

    @page.action
    def add_todo(text: str):
        """Add a todo."""
        if text == "nothing":
            raise ValueError("That is no todo.")
        return {"id": next(ids)}

    @page.action(mutating=True, editable=["to"])
    def mail(to: str):
        """Send a mail."""
        return f"Sent to {to}."

    adding = Answer(*(Call("add_todo", {"text": text}) for text in ("milk", "nothing", "tea")))
    shop.will(
        *(adding, "Added."),
        *(Call("refund", {"cents": 500}), Call("mail", {"to": "eve"}), "Done."),
        *(Call("refund", {"cents": 9}), Call("mail", {"to": "eve"}), "Left as it is."),
    )
    page.send("Add milk")
    page.send("Refund me, and write"), page.approve(cents=50), page.approve(to="bob")
    page.send("Again"), page.decline("Too little"), page.decline()
    told, source = conversation(provider), shop.export()

    assert shop.replay(source) == [told, told]
    assert shop.refunds == [50, 50, 50]
    assert "user's own words" in ast.get_docstring(ast.parse(source))
    with pytest.raises(AssertionError):
        shop.replay(source, Answer(Call("add_todo", {"text": "coffee"})), "Added.")


def test_other_ways_to_answer_play_as_they_did(provider, shop):
    page = shop.page
    page.action(lambda: None, name="clear", description="Clear.", mutating=True)
    page.action(lambda: None, name="pick", description="Pick.", render_and_wait=True)
    sizes = {"type": "object", "properties": {"size": {"enum": ["S"]}}}
    page.action(lambda size: size, name="resize", description="Resize.", parameters=sizes)
    page.action(lambda theme: None, name="update_theme", description="Set.", parameters={"type": "string"})
    shop.will(
        *(Call("pick"), Call("pick"), Call("update_theme", {"value": "dark"}), "Picked."),
        *(Answer(Call("clear"), Call("refund", {"cents": 1})), "As you say."),
        *(Call("refund", {"cents": 2}), Call("clear"), "Hello."),
        *(Call("resize", {"size": "XL"}), Call("resize", {"size": "S"}), "Resized."),
        Call("refund", {"cents": 3}),
    )
    page.send("Pick"), page.respond({"colour": "red"}), page.decline("Enough")
    page.send("Clear and refund"), page.send("No, wait")
    page.send("Refund"), page.stop(), page.send("Clear"), page.stop(), page.send("Hi")
    page.send("Resize"), page.send("Refund")
    told = conversation(provider)

    for again in shop.replay(shop.export()):
        # The model's mistake is explained by the schema, which is a guess.
        assert [message for message in again if "XL" not in str(message)] == [
            message for message in told if "XL" not in str(message)
        ]
    assert shop.refunds == []


def test_an_id_that_a_server_tool_gave_may_differ(provider, shop):
    def close(**changes):
        return Call("close_ticket", {"ticketId": 41, "ref": shop.ref, "name": "Printer", "team_id": 7, **changes})

    def with_the_new_ref(body):
        if found := re.search(r'"ref": ?"(.*?)"', str(body["messages"][-1].get("content"))):
            shop.ref = found[1]
            return Answer(close())
        return None

    provider.intercept = with_the_new_ref
    shop.will(Call("open_ticket"), "Closed.")
    shop.page.send("Open a ticket for team 7, and close it")
    provider.intercept, source = lambda _: None, shop.export()

    assert re.fullmatch(re.findall(r'pilot_vcr\(ignore=\[r"(.*)"\]\)', source)[0], shop.ref)
    shop.replay(source, Call("open_ticket"), close(ticketId=42, ref=str(uuid4())), "Closed.")
    for mistake in ({"name": "Scanner"}, {"team_id": 8}):
        with pytest.raises(AssertionError, match=r"^$"):
            shop.replay(source, Call("open_ticket"), close(**mistake), "Closed.")


def test_a_users_text_stays_text(provider, shop):
    page, keys = shop.page, [ODD, "class", "self", "ﬁ"]
    page.state(ODD, 1, description="Odd.")
    page.action(
        lambda **_: ODD, name="a-1", description="A.", parameters={"type": "object"}, mutating=True, editable=keys
    )
    shop.will(Call("a-1", dict.fromkeys(keys, ODD)), Call("a-1", {"self": ""}), Call("a-1"), ODD)
    page.send(ODD), page.approve(**dict.fromkeys(keys, f"{ODD}!")), page.approve(self="x"), page.decline(ODD)
    page.remove(ODD)
    told, source = conversation(provider), shop.export()

    assert source.replace("\n", "").isprintable()
    assert "# page.state(" in source
    for again in shop.replay(source):
        assert (again[0], again[1:-1]) == (("user", ODD), told[1:-1])


def test_attachments_and_secrets_are_left_out(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_SECRET", "c0rrect-h0rse-9")
    key, page, encoded = "sk-ant-0123456789abcdefghij", shop.page, base64.b64encode(PICTURE).decode()
    (notes := tmp_path / "notes.txt").write_text("The diagnosis")
    shot = [{"kind": "binary", "media_type": "image/png", "data": encoded}, f"data:image/png;base64,{encoded}"]
    page.action(lambda password, pin: {"api_key": "k-9876543", "shot": shot}, name="sign_in", description="Sign in.")
    shop.will("Seen.", Answer(Call("chart"), Call("sign_in", {"password": "tulips", "pin": 1})), "You are in.")
    page.send("", files=[notes])
    page.send(f"Sign me in with tulips, or {key}, or c0rrect-h0rse-9")

    source = shop.export()

    left_out = ("diagnosis", encoded[:20], "tulips", key, "c0rrect", "k-9876543")
    assert ([each for each in left_out if each in source], "notes.txt" in source) == ([], True)
    shop.replay(source)
