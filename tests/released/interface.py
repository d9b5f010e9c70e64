"""The public Python names and the command line as data, and what a later version of that data has broken."""

import dataclasses
import inspect
import re
from importlib import import_module

import click
from pydantic import BaseModel
from pydantic_ai.models.test import TestModel

import agentickit_pai
from agentickit_pai.cli import main
from agentickit_pai.testing import Page, PageError

_SPECIAL_METHODS = {"__call__", "__enter__", "__exit__", "__aenter__", "__aexit__"}
_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def python_names():
    names = {}
    for module in map(import_module, ("agentickit_pai", "agentickit_pai.testing")):
        for name in module.__all__:
            names |= _describe(f"{module.__name__}.{name}", getattr(module, name))
    # Only the package calls these: they are how it makes a handler and a reply.
    names.get("agentickit_pai.PilotHandler", {}).pop("parameters", None)
    names.pop("agentickit_pai.testing.Reply.of", None)
    return names | _returned_objects()


def _returned_objects():
    """What a test reads from a page, whose types are not exported."""

    class Contact(BaseModel):
        email: str

    page = Page(agentickit_pai.create_pilot_handler(model=TestModel(call_tools=["act"]), load_pilot_protocol=False))
    page.action(lambda: None, name="act", description="Acts.")
    objects = {
        "Page.state()": page.state("theme", "light", description="The colours."),
        "Page.form()": page.form("contact", Contact),
        "Reply.calls[0]": page.send("Act").calls[0],
        "PageError()": PageError("Refused.", 400),
    }
    return {f"{owner}.{name}": {} for owner, each in objects.items() for name in vars(each) if name[0] != "_"}


def _describe(name, value):
    if not callable(value):
        return {name: {}}
    found = {name: {"is_async": inspect.iscoroutinefunction(value), "parameters": _parameters(value)}}
    if inspect.isclass(value):
        fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        ours = [base for base in value.__mro__ if base.__module__.startswith("agentickit_pai")]
        for member in sorted({*fields, *(member for base in ours for member in vars(base))}):
            if member[0] != "_" or member in _SPECIAL_METHODS:
                found |= _describe(f"{name}.{member}", getattr(value, member, None))
    return found


def _parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": re.sub(" at 0x[0-9a-f]+", "", repr(each.default))})
        for each in inspect.signature(function).parameters.values()
    ]


def broken_names(released, now):
    for name, old in released.items():
        if name not in now:
            yield f"{name} is gone"
        elif "is_async" in old and old["is_async"] != now[name].get("is_async"):
            yield f"{name} is called differently"
        elif "parameters" in old:
            yield from (f"{name}: {each}" for each in _broken_parameters(old["parameters"], now[name]["parameters"]))


def _broken_parameters(released, now):
    by_name = {each["name"]: each for each in now}
    kept = []
    for position, old in enumerate(released):
        if old["kind"].startswith("VAR_"):
            new = next((each for each in now if each["kind"] == old["kind"]), None)
        elif old["kind"] == "POSITIONAL_ONLY":
            new = now[position] if position < len(now) else None
        else:
            new = by_name.get(old["name"])
        kept.append(new)
        if new is None:
            yield f"{old['name']} is gone"
        elif new["kind"] not in (old["kind"], "POSITIONAL_OR_KEYWORD") or (
            old["kind"] in _POSITIONAL and now.index(new) != position
        ):
            yield f"{old['name']} has moved"
        elif "default" in old and new.get("default") != old["default"]:
            yield f"{old['name']} has another default"
    for new in now:
        if new not in kept and "default" not in new and not new["kind"].startswith("VAR_"):
            yield f"{new['name']} is new and required"


def commands():
    top = click.Context(main, **main.context_settings)
    contexts = {"": top} | {name: click.Context(command, top) for name, command in main.commands.items()}
    return {name: _flags(context) for name, context in contexts.items()}


def _flags(context):
    flags = {}
    for parameter in context.command.get_params(context):
        info = parameter.to_info_dict()
        kept = {key: info.get(key) for key in ("required", "nargs", "multiple", "is_flag")}
        position = sum(name.startswith("argument") for name in flags) + 1
        spellings = [f"argument {position}"] if isinstance(parameter, click.Argument) else info["opts"]
        flags |= {spelling: {**kept, "default": str(info["default"])} for spelling in spellings}
    return flags


def broken_commands(released, now):
    for command, flags in released.items():
        if command not in now:
            yield f"{command} is gone"
            continue
        for flag, old in flags.items():
            new = now[command].get(flag)
            # One that was required may become optional.
            if new is None or (new | {"required": True, "default": old["default"]} if old["required"] else new) != old:
                yield f"{command} {flag} is {'changed' if new else 'gone'}"
        for flag, new in now[command].items():
            if new["required"] and flag not in flags:
                yield f"{command} {flag} is new and required"
