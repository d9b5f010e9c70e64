"""The page in Python is worth having only while it sends what a browser would."""

import json
import subprocess
from contextlib import suppress
from datetime import date, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field
from pydantic_ai import Agent, RunContext
from pydantic_ai.conversation_store import InMemoryConversationStore

from agentickit_pai import Limits, Progress
from agentickit_pai.testing import Page, PageError
from tests.support.client import Chat, on_each_sdk
from tests.support.providers import Answer, Call
from tests.support.talk import long

ROOT = Path(__file__).parents[2]


class Overheard:
    """The endpoint, keeping each body that it is posted."""

    def __init__(self, app):
        self.app, self.bodies = app, []

    async def __call__(self, scope, receive, send):
        chunks = []

        async def listen():
            message = await receive()
            chunks.append(message.get("body", b""))
            if message["type"] == "http.request" and not message.get("more_body"):
                self.bodies.append(json.loads(b"".join(chunks)))
            return message

        await self.app(scope, listen, send)

    def take(self):
        """Without what is random in each run."""
        bodies, self.bodies = self.bodies, []
        return [steady(body) for body in bodies]


def steady(value):
    if isinstance(value, dict):
        # Only a card reads the marks `shown` and `reason`, and the page in Python draws none.
        if marks := value.get("resultProviderMetadata", {}).get("pilot"):
            marks.pop("shown", None)
            marks.pop("reason", None)
            # Each language has its own errors and stacks.
            marks.pop("thrown", None)
            if not marks:
                del value["resultProviderMetadata"]
        return {key: key if key in ("id", "traceparent") else steady(item) for key, item in value.items()}
    if isinstance(value, list):
        return [steady(item) for item in value]
    return value


@pytest.fixture
def agent():
    agent = Agent()

    @agent.tool
    async def look_up(ctx: RunContext[None], order: int):
        await ctx.emit(Progress(message="Looking."))
        return {"order": order, "paid": None}

    agent.tool_plain(lambda: "Refunded.", name="refund", requires_approval=True)

    @agent.tool_plain(requires_approval=True, metadata={"editable": ["cents"]})
    def pay(cents: Annotated[int, Field(gt=0)]):
        """Pay the bill."""
        return f"Paid {cents}."

    return agent


@on_each_sdk
@pytest.mark.parametrize("model", ["openai/gpt-6-luna", "anthropic/claude-haiku-4-5"])
def test_it_sends_the_same_requests_as_the_ai_sdks_client(
    handler, host, node, provider, agent, monkeypatch, sdk, model
):
    for key in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(key, "key")
    endpoint = Overheard(handler(model=model, agent=agent))
    answers = [
        Answer("Let me ", "look.", Call("look_up", {"order": 7}), Call("add_todo", {"text": "Milk"}), thinks="Hm."),
        Answer(Call("add_todo", {"text": 5}), Call("look_up", {"order": "seven"}), Call("no_such_tool")),
        Call("refund"),
        "Refunded.",
        Call("refund"),
        "As you wish.",
        "Welcome.",
    ]

    provider.will(*answers)
    page = Page(endpoint)
    todos = page.state("todos", [], description="The list.")

    @page.action
    def add_todo(text: str):
        """Add a todo."""
        todos.value.append(text)

    page.send("Go")
    page.approve()
    page.send("Again")
    page.decline()
    page.send("Thanks")
    ours = endpoint.take()

    provider.will(*answers)
    endpoint = Overheard(handler(model=model, agent=agent))
    chat = Chat(
        node,
        host(endpoint),
        sdk=sdk,
        results={"add_todo": {"ok": True}},
        effects={"add_todo": {"todos": {"description": "The list.", "value": ["Milk"]}}},
        **{name: ours[0][name] for name in ("tools", "context", "instructions", "discards")},
    )
    chat.say("Go").decide(True).say("Again").decide(False).say("Thanks")
    theirs = endpoint.take()

    assert len(ours) == len(theirs) == 6
    prompts = [lines(asked.body) for asked in provider.received]
    assert prompts[: len(answers)] == prompts[len(answers) :]
    # Version 6 spells two things otherwise: a refused call's input is `rawInput`, and early on reasoning had no id.
    if sdk == "7":
        assert list(map(lines, ours)) == list(map(lines, theirs))


def named(name):
    if not name:
        raise ValueError("Give a name.")
    return name


class Guest(BaseModel):
    name: Annotated[str, AfterValidator(named)]


class Address(BaseModel):
    city: str


class Contact(BaseModel):
    name: Annotated[str, AfterValidator(named)]
    urgent: bool
    address: Address
    guests: list[Guest]


def not_short(number):
    if len(number) == 4:
        raise ValueError(f"{number} is short.")
    return number


class Home(BaseModel):
    street: str
    zip: str


class Traveller(BaseModel):
    name: str
    age: int = 30


class Trip(BaseModel):
    city: str = Field(title="Where to", description="A town.")
    country: Literal["", "Norway", "Côte d'Ivoire", "new_zealand"]
    zone: Literal[tuple(f"zone {at}" for at in range(40))] | None
    day: date | None
    at: time | None
    seats: Annotated[int, Field(ge=1)] | None
    budget: float | None
    insured: bool
    meals: list[Literal["lunch", "dinner"]]
    reference: str = Field("R-1", json_schema_extra={"readOnly": True})
    card_number: Annotated[str, AfterValidator(not_short)] = Field(alias="cardNumber")
    home: Home | None
    guests: list[Traveller]


class Tag(BaseModel):
    label: str


def fare(seats):
    if seats > 9:
        raise ValueError("No room.")
    return {"euros": seats * 10}


def play_in_python(endpoint, acts):
    page = Page(endpoint, chats="reload" in acts)
    todos = page.state("todos", [], description="The list.")
    page.state("notes", "é😀x" * 300, description="Long.")
    page.state("theme", "light", description="Colours.", writable=True, schema=Literal["light", "dark"])

    @page.action
    def add_todo(
        text: Annotated[str, Field(min_length=1, description="What to do.")],
        hours: float = 1,
        tags: list[Tag] = [],  # noqa: B006
    ):
        """Add a todo."""
        if text == "Nothing":
            raise ValueError("That is no todo.")
        todos.value.append(text)

    @page.action(mutating=True, editable=["dollars"])
    def tip(dollars: Annotated[float, Field(ge=0)]):
        """Leave a tip."""
        if dollars == 13:
            raise ValueError("Unlucky.")
        return int(dollars)

    @page.action(preview=fare, editable=["seats"])
    def book(seats: float):
        """Book seats."""
        return int(seats)

    def edit(edits):
        # A question whose edit is refused stays open, and the next act answers it.
        with suppress(ValueError, PageError):
            page.approve(**json.loads(edits))

    def attach(text):
        with TemporaryDirectory() as folder:
            (file := Path(folder, "note.txt")).write_text("A note.")
            page.send(text, files=[file])

    page.action(lambda: None, name="pick", description="Ask the user.", render_and_wait=True)
    page.form("contact", Contact)
    page.instructions("You are on the list page.")
    trip = any(act.startswith("type:") for act in acts) and page.form("trip", Trip, show_values=True)
    do = {
        "approve": page.approve,
        "decline": page.decline,
        "respond": lambda: page.respond("red"),
        "reload": page.reload,
        "edit": edit,
        "why": page.decline,
        "attach": attach,
        "type": lambda typed: trip.values.update([typed.split("=")]),
    }
    for act in acts:
        verb, *rest = act.split(":", 1)
        do[verb](*rest) if verb in do else page.send(act)


@pytest.fixture(scope="module")
def play_in_react(tmp_path_factory):
    folder = tmp_path_factory.mktemp("react")
    (folder / "node_modules").symlink_to(ROOT / "node_modules")
    script = Path(__file__).with_name("react_page.mjs")
    subprocess.run(["node", "--input-type=module", "-e", BUNDLE, script, folder], cwd=ROOT, check=True, timeout=120)
    return lambda url, acts: subprocess.run(["node", folder / "page.mjs", url, *acts], check=True, timeout=120)


def test_the_same_registration_sends_the_same_requests_as_the_react_hooks(
    handler, host, provider, agent, play_in_react
):
    endpoint = Overheard(handler(agent=agent))
    messy = {"name": {"first": "Ada"}, "urgent": "yes", "guests": "Bob", "address": {"city": "Oslo", "zip": 1}}
    answers = [
        Answer(Call("add_todo", {"text": "Milk"}), Call("add_todo", {"text": "Nothing"}), Call("inspect_context")),
        Answer(Call("update_theme", {"value": "dark"}), Call("update_theme", {"value": "light"})),
        Answer(Call("pick"), Call("pick"), Call("refund"), Call("refund")),
        Answer(Call("set_contact_fields", {"values": messy}), Call("submit_contact")),
        Call("set_contact_fields", {"values": {"name": "Ada", "guests": [{"name": ""}]}}),
        Call("set_contact_field", {"field": "guests", "value": [{"name": "Bob"}, {"name": ""}]}),
        Call("set_contact_field", {"field": "guests.1.name", "value": ""}),
        Answer(Call("set_contact_field", {"field": "guests.1.name", "value": "Cy"}), Call("submit_contact")),
        Answer(Call("reset_contact"), Call("inspect_context", {"filter": "forms"})),
        Answer(Call("submit_contact"), Call("refund")),
        "Left as it is.",
    ]
    acts = [
        "Go",
        "approve",
        "decline",
        "respond",
        "decline",
        "approve",
        "decline",
        "approve",
        "approve",
        "approve",
        "Stop",
    ]

    provider.will(*answers)
    play_in_python(endpoint, acts)
    ours = endpoint.take()

    provider.will(*answers)
    endpoint = Overheard(handler(agent=agent))
    play_in_react(host(endpoint), acts)
    theirs = endpoint.take()

    for body in theirs:
        for tool in body["tools"].values():
            # The endpoint shows no model this key.
            tool["inputSchema"].pop("$schema", None)
    assert len(ours) == len(answers)
    assert [list(body["tools"]) for body in ours] == [list(body["tools"]) for body in theirs]
    assert list(map(lines, ours)) == list(map(lines, theirs))


def test_both_pages_describe_map_and_refuse_a_forms_values_alike(handler, host, provider, agent, play_in_react):
    def fill(**values):
        return Call("set_trip_fields", {"values": values})

    def add(**row):
        return Call("add_trip_row", {"list": "guests", "row": row})

    def remove(index):
        return Call("remove_trip_row", {"list": "guests", "index": index})

    wrong = {"country": "Peru", "zone": "zone 77", "day": "2030-02-30", "at": "7", "seats": 1.5, "budget": "1,500"}
    loose = {"country": "cote d'ivoire", "zone": "ZONE 39", "day": "2030-1-2", "at": "7:05:09 pm", "seats": "2"}
    answers = [
        fill(**wrong, insured="maybe", meals=["tea"], reference="R-2", home="Oslo", guests=["Ann"], town="Oslo"),
        fill(**loose, budget="9.5", insured="yes", meals="Dinner", home={"street": "Main", "zip": 150}),
        Answer(fill(country="New Zealand country", seats=None, day=""), add(name="Ann", age="7"), add(nom="Bo")),
        Answer(add(name="Bo"), fill(guests=[{"name": "Bo"}, {"name": "Ann"}]), remove(2), remove(0)),
        Answer(fill(city="Oslo"), fill(city="Bergen"), fill(city="Bodø"), fill(city="Alta")),
        Answer(fill(cardNumber="4242"), Call("inspect_context")),
        fill(guests=[{"name": f"Guest {at}", "age": at} for at in range(120)]),
        "Done.",
    ]
    acts, posted = ["type:city=Oslo", "type:cardNumber=4242", "Go", "decline", "approve"], []
    for play in (play_in_python, lambda endpoint, acts: play_in_react(host(endpoint), acts)):
        provider.will(*answers)
        play(endpoint := Overheard(handler(agent=agent)), acts)
        posted.append(endpoint.take())
        for tool in (tool for body in posted[-1] for tool in body["tools"].values()):
            tool["inputSchema"].pop("$schema", None)

    assert len(posted[0]) == len(answers)
    assert list(map(lines, posted[0])) == list(map(lines, posted[1]))


def test_a_stored_chat_tells_the_model_the_same_across_reloads(handler, host, provider, agent, play_in_react):
    answers = [
        Answer(Call("inspect_context"), Call("refund")),
        Answer(Call("pick"), Call("refund")),
        Answer(Call("update_theme", {"value": "dark"}), Call("add_todo", {"text": "Milk"})),
        Answer(Call("inspect_context"), Call("pick"), Call("refund")),
        "Left as it is.",
    ]
    acts = ["Go", "reload", "approve", "reload", "Never mind", "reload", "approve", "Stop"]
    prompts = []
    for play in (play_in_python, lambda endpoint, acts: play_in_react(host(endpoint), acts)):
        provider.will(*answers)
        play(handler(agent=agent, chats=InMemoryConversationStore(), user=lambda _: "ada"), acts)
        prompts.append(lines(provider.last["messages"]))

    assert len(provider.received) == 2 * len(answers)
    assert prompts[0] == prompts[1]


@pytest.mark.parametrize("is_stored", [False, True], ids=["page", "server"])
def test_both_pages_answer_questions_alike(handler, host, provider, agent, play_in_react, is_stored):
    def pay():
        return Call("pay", {"cents": 500})

    def tip():
        return Call("tip", {"dollars": 5})

    script = [
        (Answer(tip(), tip(), tip()), ['edit:{"dollars":-1}', 'edit:{"dollars":2}', 'edit:{"dollars":13}', "why:No."]),
        (Answer(*(Call("book", {"seats": it}) for it in (10, 1, 2))), ['edit:{"seats":3}'] * 2 + ["decline"]),
        (Answer(pay()), ['edit:{"cents":0}', 'edit:{"cents":50}']),
        (Answer(pay(), pay()), ['edit:{"cents":5}', *["reload"] * is_stored, "why:Once is enough."]),
        (Answer(tip(), Call("add_todo", {"text": "Milk"}), pay()), ["Typed at an action"]),
        (Answer(pay(), pay(), pay()), ["approve", "Typed at an approval"]),
        (Answer(pay(), pay()), ["approve", "attach:After an approval"]),
        (Answer("One is paid."), []),
        (Answer(tip(), pay()), ["attach:With no approval"]),
        (Answer(Call("pick"), pay()), ["Typed at a prompt"]),
        (Answer("Done."), []),
    ]
    acts, posted, prompts = ["Go", *(act for _, acts in script for act in acts)], [], []
    for play in (play_in_python, lambda endpoint, acts: play_in_react(host(endpoint), acts)):
        provider.will(*(answer for answer, _ in script))
        stored = {"chats": InMemoryConversationStore(), "user": lambda _: "ada"} if is_stored else {}
        play(endpoint := Overheard(handler(agent=agent, **stored)), acts)
        turns = [body["messages"] for body in endpoint.take() if "op" not in body]
        # Of a stored chat, each page posts as much as it likes before the answers.
        posted.append([lines(last_step(messages[-1]) if is_stored else messages) for messages in turns])
        prompts.append(lines(provider.last["messages"]))

    assert len(provider.received) == 2 * len(script)
    assert (prompts[0], posted[0]) == (prompts[1], posted[1])


def last_step(message):
    starts = [index for index, part in enumerate(message["parts"]) if part["type"] == "step-start"]
    return message["parts"][max(starts, default=0) :]


def test_both_pages_post_only_what_follows_a_summary(handler, host, llm, play_in_react):
    acts, posted = [long(f"Question {turn}.", 1_000).strip() for turn in range(5)], []
    for play in (play_in_python, lambda endpoint, acts: play_in_react(host(endpoint), acts)):
        llm.summaries = [Answer("NOTES")] * 10
        endpoint = Overheard(handler(limits=Limits(context_tokens=4_000)))
        play(endpoint, acts)
        posted.append([body["messages"] for body in endpoint.take()])

    assert (lines(posted[0]), "Question 0." in lines(posted[0][-1])) == (lines(posted[1]), False)


BUNDLE = """
import { build } from "vite";
const [ssr, outDir] = process.argv.slice(1);
const rolldownOptions = { output: { entryFileNames: "page.mjs", chunkFileNames: "[name].mjs" } };
await build({ configFile: false, logLevel: "error", build: { ssr, outDir, emptyOutDir: false, rolldownOptions } });
"""


def lines(body):
    return json.dumps(body, indent=1, sort_keys=True)
