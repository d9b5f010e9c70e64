"""Code and scripts that were written against the release still run."""

import json
from pathlib import Path

import click
import pytest

import agentickit_pai
from agentickit_pai.cli import main
from agentickit_pai.testing import Page

from . import interface

FIXTURES = Path(__file__).with_name("fixtures")


def broken_names():
    return list(interface.broken_names(json.loads((FIXTURES / "python.json").read_text()), interface.python_names()))


def broken_commands():
    return list(interface.broken_commands(json.loads((FIXTURES / "cli.json").read_text()), interface.commands()))


def test_every_released_name_takes_its_released_arguments():
    assert broken_names() == []


def test_every_released_command_takes_its_released_flags():
    assert broken_commands() == []


@pytest.mark.parametrize(
    ("respond", "problems"),
    [
        (lambda self, result, *, wait=True: None, []),
        (lambda self, result=None: None, []),
        (lambda self, answer: None, ["result is gone", "answer is new and required"]),
        (lambda self, result, call: None, ["call is new and required"]),
        (lambda self, *, result: None, ["result has moved"]),
        (lambda self, call=None, result=None: None, ["result has moved"]),
    ],
)
def test_the_check_allows_only_additions_to_a_signature(monkeypatch, respond, problems):
    monkeypatch.setattr(Page, "respond", respond)

    assert broken_names() == [f"agentickit_pai.testing.Page.respond: {problem}" for problem in problems]


def test_the_check_finds_a_removed_method_and_a_changed_default(monkeypatch):
    monkeypatch.delattr(Page, "approve")
    monkeypatch.setitem(agentickit_pai.Limits.__init__.__kwdefaults__, "tools", 8)

    assert broken_names() == [
        "agentickit_pai.Limits: tools has another default",
        "agentickit_pai.testing.Page.approve is gone",
    ]


def test_the_check_allows_only_optional_additions_to_the_command_line(monkeypatch):
    serve = main.commands["serve"]
    added = [click.Option(["--port"], default=1), click.Option(["--key"], required=True), click.Option(["--extra"])]
    monkeypatch.setattr(serve, "params", [each for each in serve.params if each.name not in ("host", "port")] + added)
    monkeypatch.delitem(main.commands, "init")

    assert broken_commands() == [
        "init is gone",
        "serve --port is changed",
        "serve --host is gone",
        "serve --key is new and required",
    ]
