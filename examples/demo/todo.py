"""Starts examples/todo. Its replay is scripted: no call or reply here was recorded from a model."""

import json

from ..todo.app import create_app
from .example import EXAMPLES, Example
from .replay import Reply, Steps, Turn, call

_TIPS = """Here are ten tips for a calm week:

1. **Plan on Sunday.** Ten minutes with the calendar saves five mornings of wondering what comes next.
2. **Pick three things a day.** Whatever else gets done is a bonus.
3. **Do the worst one first.** It takes less time than dreading it would.
4. **Leave gaps.** Put a quarter of an hour between meetings, and keep it empty.
5. **Write it down.** A todo on the list is one that you no longer have to remember.
6. **Read messages in batches.** Twice a day is enough for most of them.
7. **Walk after lunch.** Leave the phone on the desk while you do.
8. **Say no once.** Find one thing this week that can do without you.
9. **Stop at a set time.** Note where you got to, so that tomorrow starts easily.
10. **Keep an evening free.** Make no plan for it, and go to bed early.

Start with one of them, and add another next week."""


def _tell_result(turn: Turn) -> str:
    return turn.results[0]


def _with_todo(tool: str, text: str) -> Steps:
    def find_and_call(turn: Turn) -> Reply:
        matches = [todo for todo in turn.state["todos"] if todo["text"].lower() == text.lower()]
        open_first = sorted(matches, key=lambda todo: todo["done"])
        return call(tool, id=open_first[0]["id"]) if matches else f'"{text}" is not on the list.'

    return [find_and_call, _tell_result]


_STEPS: dict[str, Steps] = {
    "addMilk": [call("add_todo", text="Buy milk"), _tell_result],
    "ideas": [
        call("suggest_todos", items=["Book a place to stay", "Check the weather", "Pack a charger"]),
        "Here are three ideas. Add the ones that you like.",
    ],
    "share": [call("share_list", email="sam@example.com", can_edit=True), _tell_result],
    "unshare": [call("unshare_list", email="sam@example.com"), _tell_result],
    "tips": [_TIPS],
    "completePlants": _with_todo("complete_todo", "Water the plants"),
    "completeMilk": _with_todo("complete_todo", "Buy milk"),
    "deletePassport": _with_todo("delete_todo", "Renew passport"),
    "deleteMilk": _with_todo("delete_todo", "Buy milk"),
    "dark": [call("update_theme", value="dark"), "The theme is now dark."],
    "light": [call("update_theme", value="light"), "The theme is now light."],
    "accent": [call("pick_accent"), lambda turn: f"The accent colour is now {turn.results[0]['user_picked']}."],
    "fill": [
        call("set_contact_fields", values={"name": "Ada", "email": "ada@example.com", "message": "Hi"}),
        "The form is filled in. I have not submitted it.",
    ],
    "submit": [call("submit_contact"), "The form was submitted."],
}
_SUGGESTIONS: dict[str, str] = json.loads((EXAMPLES / "todo/src/suggestions.json").read_bytes())

EXAMPLE = Example(
    create_app=lambda demo: create_app(demo.model, demo.data / "todo.db"),
    # A suggestion that someone adds to the page has no steps, and must not stop the demo from starting.
    script={text: _STEPS.get(name, []) for name, text in _SUGGESTIONS.items()},
    hint="`scripts/demo items` and `scripts/demo django` serve the other examples.",
)
