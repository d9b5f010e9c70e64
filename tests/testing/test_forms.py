"""`Page.form`. `test_same_page.py` holds each of its rules to `usePilotForm`'s."""

import json
from datetime import date
from enum import Enum
from typing import Annotated

import pytest
from pydantic import AfterValidator, BaseModel, Field, SecretStr

from agentickit_pai.testing import Page
from tests.support.providers import Answer, Call


class Speed(Enum):
    """How fast."""

    STANDARD = "standard"
    NEXT_DAY = "next_day"


class Guest(BaseModel):
    name: str


def strong(key):
    raise ValueError(f"{key.get_secret_value()} is too easy to guess.")


class Booking(BaseModel):
    full_name: str = ""
    city: str = "Oslo"
    speed: Speed = Field(Speed.STANDARD, title="Delivery")
    day: date | None = None
    reference: str = Field("R-1", json_schema_extra={"readOnly": True})
    guests: list[Guest] = []


@pytest.fixture
def page(handler):
    return Page(handler())


def fill(**values):
    return Call("set_booking_fields", {"values": values})


def test_the_model_is_told_what_each_field_takes_and_none_of_the_values(page, provider):
    page.form("booking", Booking)
    provider.will("Hello.")
    page.send("Hi")

    tools = {tool["function"]["name"]: tool["function"] for tool in provider.last["tools"]}
    assert tools["set_booking_fields"]["parameters"]["properties"]["values"]["description"].splitlines() == [
        "Values by field.",
        "full_name: text",
        "city: text",
        "speed (Delivery): one of standard, next_day",
        "day: YYYY-MM-DD",
        "guests: list of rows",
        "guests.N.name: text",
    ]
    assert "Oslo" not in json.dumps(provider.last)


def test_a_value_is_mapped_or_refused_with_what_is_allowed(page, provider):
    form = page.form("booking", Booking, confirm_submit=False)
    provider.will(
        fill(speed="drone", day="2030-02-30", reference="R-2", guests=[{"nom": "Ann"}]),
        fill(speed="Next-day delivery", day="2030-01-02T00:00:00Z", guests=["Ann", "Bo"]),
        Call("submit_booking"),
        "Booked.",
    )

    assert page.send("Book").calls[0].output["errors"] == {
        "speed": "Expected one of: standard, next_day.",
        "day": "Expected a real date or time, as YYYY-MM-DD.",
        "reference": "This field is read-only or disabled.",
        "guests.0.nom": "The form has no such field to fill in. Use: name.",
    }
    guests = [Guest(name="Ann"), Guest(name="Bo")]
    assert form.submitted == [Booking(speed=Speed.NEXT_DAY, day=date(2030, 1, 2), guests=guests)]


def test_only_what_the_user_typed_is_asked_about(page, provider):
    form = page.form("booking", Booking)
    form.values["guests"].append({"name": "Ann"})
    add = Call("add_booking_row", {"list": "guests", "row": {"name": "Bo"}})
    removals = [Call("remove_booking_row", {"list": "guests", "index": index}) for index in (1, 0)]
    provider.will(Answer(fill(city="Bergen"), fill(city="Alta"), add, *removals), "Done.")

    assert page.send("Go").waiting.input == {"list": "guests", "index": 0}
    assert (form.values["city"], form.values["guests"]) == ("Alta", [{"name": "Ann"}])
    page.approve()
    assert form.values["guests"] == []


def test_shown_values_and_errors_hold_no_secret(page, provider):
    class Payment(BaseModel):
        name: str
        key: Annotated[SecretStr, AfterValidator(strong)]
        card_number: str

    form = page.form("payment", Payment, show_values=True, confirm_submit=False)
    form.values.update(name="Ada", key="hunter2", card_number="4242 4242")
    provider.will(Answer(Call("inspect_context"), Call("submit_payment")), "Sorry.")
    inspected, submitted = page.send("Pay").calls

    assert inspected.output["states"][0]["value"] == {"name": "Ada", "key": "(hidden)", "card_number": "(hidden)"}
    assert submitted.output == {"success": False, "message": "key: •••••• is too easy to guess."}
    assert '- "payment_form": {"name":"Ada"' in provider.received[0].body["messages"][0]["content"]
    assert not any(secret in json.dumps(provider.last) for secret in ("hunter2", "4242 4242"))
