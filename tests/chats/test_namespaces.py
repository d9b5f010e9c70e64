"""Two handlers on one database or Redis, each with a user "7"."""

import asyncio
import copy
from datetime import timedelta
from functools import partial
from typing import Annotated

import pytest
from fastapi import Depends

from agentickit_pai import Limits, create_pilot_handler
from tests.support.providers import Call
from tests.support.talk import Talk

from .conftest import connected
from .visitor import Visitor

ONE_CALL = Limits(tokens_per_day=30)


def test_chats_and_budgets_are_apart_and_one_name_shares(provider, worker, database):
    provider.will(*["Hi."] * 3)
    names = ("staff", "shop: eu", None, "staff")
    staff, shop, unnamed, restarted = (Visitor(worker(namespace=name, limits=ONE_CALL), "7") for name in names)

    staff.post("The payroll")

    assert [each.op("get").status_code for each in (shop, unnamed, restarted)] == [404, 404, 200]
    assert [each.post("Hello").status_code for each in (shop, unnamed, restarted)] == [200, 200, 429]
    assert [each.titles() for each in (staff, shop, unnamed)] == [["The payroll"], ["Hello"], ["Hello"]]
    with connected(database) as execute:
        assert set(execute("SELECT namespace FROM pilot_chats").scalars()) == {"staff", "shop: eu", "default", None}


def test_a_handler_deletes_only_in_its_own_namespace(provider, keeper, host, database):
    provider.will(*["Hi."] * 3)
    pilots = [keeper(database, namespace=name) for name in ("staff", None, "shop")]
    visitors = [Visitor(host(pilot), "7") for pilot in pilots]
    for visitor in visitors:
        visitor.post("Hello")

    assert asyncio.run(pilots[0].delete_chats(7)) == asyncio.run(pilots[1].delete_old_chats(timedelta())) == 1

    assert [each.titles() for each in visitors] == [[], [], ["Hello"]]


def test_approvals_results_and_budgets_in_redis_are_apart(provider, keeper, host, shop, redis_server):
    provider.will(Call("refund"), *["Told."] * 3)
    shared = {"redis": redis_server.url, "secret": "s" * 32, "limits": Limits(tokens_per_day=70)}
    staff, customers = (host(keeper(None, namespace=name, **shared)) for name in ("staff", None))
    chat = Talk(staff, is_stored=False, name="7")
    chat.say("Refund me")

    def approve_at(url):
        other = copy.deepcopy(chat)
        other.url = url
        return other.answer(None).text

    assert ("Refunded" in approve_at(customers), shop.started) == (False, [])
    assert ("Refunded" in approve_at(staff), shop.started) == (True, ["refund 500"])
    after = approve_at(customers)
    assert ("Refunded" in after, "Told." in after) == (False, True)


def by_header(name):
    return lambda request: request.headers[name]


def header_of(name, request):
    return request.headers[name]


def signed_in(request):
    return request.user


def staff_member(request):
    return request.staff


def passing_on(dependency):
    def current(user: Annotated[object, Depends(dependency)]):
        return user

    return current


def make(url, **options):
    return create_pilot_handler(**{"model": "ollama/qwen3", "chats": url, "user": lambda deps: deps.id, **options})


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/chats.db"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"deps": signed_in}, {"deps": staff_member}),
        ({"deps": Depends(passing_on(signed_in))}, {"deps": Depends(passing_on(staff_member))}),
        ({"deps": by_header("x-staff")}, {"deps": by_header("x-customer")}),
        ({"deps": partial(header_of, "x-staff")}, {"deps": partial(header_of, "x-customer")}),
        ({"deps": signed_in}, {"deps": signed_in, "user": lambda deps: deps.team_id}),
        ({"deps": signed_in, "namespace": "default"}, {}),
    ],
)
def test_a_second_way_of_signing_in_must_name_a_namespace(url, first, second):
    handlers = [make(url, **first)]

    with pytest.raises(ValueError, match='namespace="staff"'):
        make(url.replace("/chats.db", "/./chats.db"), **second)

    handlers += [make(f"{url}2", **second), *(make(url, **second, namespace=name) for name in ("staff", "default"))]


@pytest.mark.parametrize(
    "deps",
    [lambda: None, lambda: by_header("x"), lambda: partial(header_of, "x"), lambda: Depends(passing_on(signed_in))],
)
def test_an_app_factory_can_be_called_again(url, deps):
    first = make(url, deps=deps())

    assert make(url, deps=deps()) is not first


def test_two_handlers_whose_routes_sign_in_must_name_a_namespace(url):
    handlers = [create_pilot_handler(model="ollama/qwen3", chats=url, user=str)]

    with pytest.raises(ValueError, match="namespace"):
        handlers.append(create_pilot_handler(model="ollama/qwen3", chats=url, user=str))


def test_a_shared_redis_counts_too_and_a_handler_that_is_gone_does_not(tmp_path):
    shared = {"redis": f"unix://{tmp_path}/redis", "secret": "s" * 32}
    first = make(None, deps=signed_in, **shared)

    with pytest.raises(ValueError, match="namespace"):
        make(None, deps=staff_member, **shared)

    del first
    make(None, deps=staff_member, **shared)


@pytest.mark.parametrize("name", ["", " ", 7, "a\0b", "x" * 65])
def test_a_namespace_must_be_a_name(url, name):
    with pytest.raises(ValueError, match="`namespace` must be"):
        make(url, namespace=name)
