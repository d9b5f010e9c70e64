"""What a page offers the model: actions and state."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, cast

import pydantic_ai

from .values import Json, Shape, like_zod


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    takes: Shape
    run: Callable[[Any], Awaitable[Any]]
    mutating: bool = False
    render_and_wait: bool = False
    editable: Sequence[str] = ()
    asks: Callable[[Any], bool] = lambda _: False
    """Whether the user is asked about this input, though the tool is not `mutating`."""
    preview: Callable[[Any], Awaitable[Any]] | None = None

    @classmethod
    def of(
        cls,
        function: Callable[..., Any],
        name: str | None,
        description: str | None,
        parameters: Json | None,
        *,
        mutating: bool,
        render_and_wait: bool,
        editable: Sequence[str],
        preview: Callable[..., Any] | None,
    ) -> Self:
        name = name or function.__name__
        if parameters is not None:
            takes, documented = Shape.of(parameters), inspect.getdoc(function)

            async def run(what: Callable[..., Any], given: Any) -> Any:
                return await (call(what, **given) if isinstance(given, dict) else call(what, given))
        else:
            read = pydantic_ai.Tool[None](function, takes_ctx=False, name=name).function_schema
            takes, documented = Shape(like_zod(read.json_schema), read.validator.validate_python), read.description

            async def run(what: Callable[..., Any], given: Any) -> Any:
                schema = read if what is function else replace(read, function=partial(call, what), is_async=True)
                return await schema.call(given, cast(Any, None))

        if not (description := description or documented):
            raise ValueError(f'The action "{name}" has no description. Give it a docstring, or pass description="…".')
        if isinstance(editable, str):
            raise TypeError(f"`editable` is a list of keys. Write editable=[{editable!r}].")
        if preview is not None and not callable(preview):
            raise TypeError(f'The `preview` of "{name}" must be a function that takes the same arguments as it does.')
        return cls(
            name,
            description,
            takes,
            partial(run, function),
            mutating=mutating or preview is not None,
            render_and_wait=render_and_wait,
            editable=tuple(editable),
            preview=preview and partial(run, preview),
        )


@dataclass
class State:
    """A piece of state. Each request shows the model `value` as it is then."""

    name: str
    value: Any
    description: str


def update_tool(state: State, takes: Shape) -> Tool:
    async def update(value: Any) -> None:
        state.value = value

    description = f"Replace the whole value of {state.name}. {state.description}"
    return Tool(f"update_{state.name}", description, takes, update, mutating=True)


async def call(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    result = function(*arguments, **keywords)
    return await result if inspect.isawaitable(result) else result
