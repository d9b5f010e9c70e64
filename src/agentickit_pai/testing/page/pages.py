"""The page that a test holds, for plain and for async tests."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack
from typing import Any, Self, TypeVar, overload

from starlette.types import ASGIApp

from ...runtime.background_loop import BACKGROUND_LOOP
from .chat import Chat
from .connection import Connection
from .forms import Form, FormTools
from .offers import State, Tool, update_tool
from .registry import Registry
from .replies import Reply
from .values import Json, Shape

# A failure points at the line of the test, not into this file.
__tracebackhide__ = True

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Result = TypeVar("_Result")


class _Hooks:
    def __init__(
        self,
        app: ASGIApp,
        path: str = "/api/pilot",
        *,
        headers: Mapping[str, str] | None = None,
        model: str | None = None,
        chats: bool = False,
    ) -> None:
        """A page that posts to `path` of a handler, or of any ASGI app. Use it in `with` to run the app's lifespan.

        `chats` is `<Pilot chats>`: the server keeps the chat.
        """
        self._registry = Registry()
        self._connection = Connection(app, path, headers or {})
        self._chat = Chat(self._connection, self._registry, model, is_stored=chats)
        self._exits = AsyncExitStack()

    @property
    def messages(self) -> list[Json]:
        """The whole chat, as the AI SDK's UIMessages. To go on with a saved chat, extend it."""
        return self._chat.messages

    @property
    def chat_id(self) -> str | None:
        """None until the chat has a message."""
        return self._chat.id

    def state(self, name: str, value: Any, *, description: str, writable: bool = False, schema: Any = None) -> State:
        """`usePilotState`. If it is `writable`, the model may propose a value of `schema`, by default `type(value)`."""
        state = State(name, value, description)
        hint: Any = type(value) if schema is None else schema  # pyright: ignore[reportUnknownVariableType]
        tools = [update_tool(state, Shape.of(hint))] if writable else []
        self._registry.add(name, state, lambda: tools)
        return state

    @overload
    def action(
        self,
        function: _Function,
        /,
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: Json | None = None,
        mutating: bool = False,
        render_and_wait: bool = False,
        editable: Sequence[str] = (),
        preview: Callable[..., Any] | None = None,
    ) -> _Function: ...

    @overload
    def action(
        self,
        /,
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: Json | None = None,
        mutating: bool = False,
        render_and_wait: bool = False,
        editable: Sequence[str] = (),
        preview: Callable[..., Any] | None = None,
    ) -> Callable[[_Function], _Function]: ...

    def action(
        self,
        function: Callable[..., Any] | None = None,
        /,
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: Json | None = None,
        mutating: bool = False,
        render_and_wait: bool = False,
        editable: Sequence[str] = (),
        preview: Callable[..., Any] | None = None,
    ) -> Callable[..., Any]:
        """`usePilotAction`, as a decorator. The function's name, docstring and type hints describe the tool.

        Args:
            parameters: A JSON Schema, in place of the type hints.
            mutating: Each call waits for `approve` or `decline`.
            render_and_wait: Each call waits for `respond` or `decline`, and the function is not run.
            editable: The keys of a `mutating` action's input that `approve` may change.
            preview: Takes the action's arguments and says what it would do, which makes the action `mutating`. If it
                says something else on `approve`, the call waits again.
        """

        def register(function: _Function) -> _Function:
            tool = Tool.of(
                function,
                name,
                description,
                parameters,
                mutating=mutating,
                render_and_wait=render_and_wait,
                editable=editable,
                preview=preview,
            )
            self._registry.add(tool.name, tool, lambda: [tool])
            return function

        if function is not None and not callable(function):
            raise TypeError(f"page.action takes a function. To name the action, write page.action(name={function!r}).")
        return register(function) if function else register

    def form(
        self,
        name: str,
        schema: type,
        *,
        values: Mapping[str, Any] | None = None,
        on_submit: Callable[[Any], object] | None = None,
        confirm_submit: bool = True,
        confirm_reset: bool = True,
        show_values: bool = False,
    ) -> Form:
        """`usePilotForm`. The fields are those of `schema`, and start as `values`, their defaults, or empty."""
        bound = FormTools(
            name,
            schema,
            values or {},
            on_submit,
            confirm_submit=confirm_submit,
            confirm_reset=confirm_reset,
            show_values=show_values,
        )
        self._registry.add(name, bound, bound.tools)
        return bound.form

    def instructions(self, text: str) -> None:
        """`usePilotInstructions`."""
        self._registry.add(text, text)

    def remove(self, name: str) -> None:
        """Unmount a state, an action or a form by its name, or instructions by their text."""
        self._registry.remove(name)


class AsyncPage(_Hooks):
    """`Page` for async tests. The app runs in the test's own event loop."""

    async def send(self, text: str, *, files: Sequence[str | os.PathLike[str]] = ()) -> Reply:
        return await self._chat.send(text, files)

    async def approve(self, /, **edits: object) -> Reply:
        return await self._chat.approve(edits)

    async def decline(self, reason: str | None = None) -> Reply:
        return await self._chat.decline(reason)

    async def respond(self, result: object) -> Reply:
        return await self._chat.respond(result)

    async def stop(self) -> Reply:
        return await self._chat.stop()

    async def open_chat(self, chat_id: str | None) -> Reply:
        return await self._chat.open(chat_id)

    async def reload(self) -> Reply:
        return await self._chat.open(self.chat_id)

    async def __aenter__(self) -> Self:
        await self._exits.enter_async_context(self._connection.lifespan())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()


class Page(_Hooks):
    """A page with a copilot, and its user. Each of the user's acts returns once the turn ends, or waits for them."""

    def send(self, text: str, *, files: Sequence[str | os.PathLike[str]] = ()) -> Reply:
        """Send a message, with these files. Text alone declines a call that waits for approval, as its reason."""
        return _wait_for(self._chat.send(text, files))

    def approve(self, /, **edits: object) -> Reply:
        """Let the waiting call run, with these keys of its input changed. If they are refused, it still waits."""
        return _wait_for(self._chat.approve(edits))

    def decline(self, reason: str | None = None) -> Reply:
        """Turn the waiting call down. The model reads the reason."""
        return _wait_for(self._chat.decline(reason))

    def respond(self, result: object) -> Reply:
        """Give a `render_and_wait` action its result."""
        return _wait_for(self._chat.respond(result))

    def stop(self) -> Reply:
        """End a turn that waits for the user. Its waiting calls never run, and the model is not called."""
        return _wait_for(self._chat.stop())

    def open_chat(self, chat_id: str | None) -> Reply:
        """Open a stored chat, or a new one for `None`. Returns its last reply."""
        return _wait_for(self._chat.open(chat_id))

    def reload(self) -> Reply:
        """Forget the chat, and open it again from the server. What is registered stays."""
        return self.open_chat(self.chat_id)

    def __enter__(self) -> Self:
        _wait_for(self._exits.enter_async_context(self._connection.lifespan()))
        return self

    def __exit__(self, *_: object) -> None:
        _wait_for(self._exits.aclose())


def _wait_for(work: Coroutine[Any, Any, _Result]) -> _Result:
    future = asyncio.run_coroutine_threadsafe(work, BACKGROUND_LOOP.get())
    try:
        error = future.exception()
    finally:
        # After Ctrl-C or a test's timeout, the turn must not go on into the next test.
        future.cancel()
    if error:
        raise error
    return future.result()
