"""The tasks in `evals/`. A few are replayed from real traffic, and the rest meet a scripted provider."""

from contextlib import suppress
from pathlib import Path

import pytest

from evals import held_out, servers, tuning
from evals.api import tasks as api_tasks
from tests.support.providers import Answer, Call
from tests.support.strict import tools_in

CASSETTES = Path(__file__).parents[1] / "cassettes/evals"
MODEL = "ollama/smollm3"
REPLAYED = ["add_a_todo", "tick_a_todo", "declined_deletion"]


def tasks_in(module):
    return {name: task for name, task in vars(module).items() if name.startswith("task_")}


@pytest.mark.filterwarnings("ignore:The cassette was recorded when")
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.pilot_vcr(CASSETTES / name)) for name in REPLAYED]
)
def test_a_real_model_gets_it_done(name):
    getattr(tuning, f"task_{name}")(servers.open_page(MODEL))


def test_no_task_passes_when_the_model_only_looks_and_says_that_it_is_done(provider):
    provider.intercept = lambda body: Answer(
        Call("inspect_context") if body["messages"][-1]["role"] == "user" else "Done."
    )
    tasks = tasks_in(tuning) | tasks_in(held_out)

    assert (len(tasks), len(tasks_in(held_out))) == (65, 20)
    passed = []
    for name, task in tasks.items():
        with suppress(AssertionError):
            task(servers.open_page(MODEL))
            passed.append(name)
    assert passed == []


def test_a_reply_that_repeats_the_state_fails_its_task(provider):
    provider.will(Call("complete_todo", {"id": 2}), 'Done: [{"id": 2, "done": true}]')

    with pytest.raises(AssertionError, match="raw state"):
        tuning.task_tick_a_todo(servers.open_page(MODEL))


@pytest.mark.parametrize("open_page", [servers.open_page, servers.open_bare])
@pytest.mark.parametrize(
    ("task", "answers"),
    [
        (tuning.task_server_approval, [Call("refund_order", {"order": 1102}), "Refunded."]),
        (tuning.task_declined_deletion, [Call("delete_todo", {"id": 3}), "It was not deleted."]),
        (
            tuning.task_refused_product,
            [*(Call("add_to_cart", {"sku": sku, "quantity": 1}) for sku in ("POT-2", "POT-3")), "Added."],
        ),
        (tuning.task_earlier_ticket, ["43.", Call("assign_ticket", {"id": 43, "assignee": "Jonas"}), "Assigned."]),
    ],
)
def test_both_servers_let_a_model_that_does_the_right_thing_pass(task, answers, open_page, provider):
    provider.will(*answers)

    task(open_page(MODEL))

    assert [asked.body["temperature"] for asked in provider.received] == [0] * len(answers)


NORA = {"name": "Nora Haddad", "email": "nora@kiln.example", "company": "Kiln"}
ADDRESS = {"street": "4 Harbour Road", "city": "Bergen"}
API_ANSWERS = {
    "list_with_a_filter": [("list", {"company": "Fjord"}), "Ines and Yuki."],
    "read_one": [("read", {"contact_id": 14}), "It is lars@moss.example."],
    "create": [("create", NORA), "Added."],
    "update_a_choice": [("update", {"contact_id": 12, "stage": "customer"}), "Done."],
    "update_a_nested_field": [("update", {"contact_id": 11, "address": ADDRESS}), "Done."],
    "find_then_update": ["Four.", ("update", {"contact_id": 13, "email": "yuki@mori.example"}), "Done."],
    "write_under_a_record": [("add", {"contact_id": 13, "text": "Wants a demo in March"}), "Done."],
    "delete": [("delete", {"contact_id": 14}), "Done."],
    "declined_deletion": [("delete", {"contact_id": 11}), "It was not deleted."],
    "refused_duplicate": [("create", {"name": "Thomas", "email": "tom@brick.example"}), "That already exists."],
}


@pytest.mark.parametrize("open_page", [api_tasks.open_page, api_tasks.open_written])
@pytest.mark.parametrize("name", tasks_in(api_tasks))
def test_an_api_task_needs_the_right_calls_with_either_kind_of_tool(name, open_page, provider):
    def answer(body):
        step = steps.pop(0) if steps else "Done."
        if isinstance(step, str):
            return Answer(step)
        [tool] = [each for each in tools_in(body) if each.startswith(step[0])]
        return Answer(Call(tool, step[1]))

    task, steps, provider.intercept = getattr(api_tasks, name), [], answer
    with pytest.raises(AssertionError):
        task(open_page(MODEL))

    steps += API_ANSWERS[name.removeprefix("task_")]
    task(open_page(MODEL))
