"""`create_pilot_handler`, and the ASGI edge."""

import inspect
import os
from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic_ai import Agent
from pydantic_ai.models import Model
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import options
from .agents import host
from .approvals import open_desk
from .errors import Failure, explain
from .limits import Limits
from .models import choose_models
from .outlet import Outlet
from .request import check_headers, read_body
from .routable import Routable
from .skills import open_skills
from .tracing import Tracing
from .turn import Copilot, Turn

if TYPE_CHECKING:
    from redis.asyncio import Redis

_NOT_GIVEN: Any = object()

_ProviderOptions = Mapping[str, Mapping[str, Any]] | None


@options.suggests_names
def create_pilot_handler(
    *,
    model: str | Model | Callable[[], str | Model] | None = None,
    agent: Agent[Any, Any] | None = None,
    deps: Callable[[Request], Any] | None = None,
    system: str | None = None,
    max_steps: int = 5,
    pilot: str | os.PathLike[str] | None = None,
    load_pilot_protocol: bool = True,
    debug: bool = False,
    log: bool | str | os.PathLike[str] = False,
    on_log_event: Callable[[dict[str, Any]], object] | None = None,
    one_trace_per_turn: bool = False,
    get_provider_options: Callable[[], _ProviderOptions | Awaitable[_ProviderOptions]] | None = None,
    allowed_models: Collection[str] | None = None,
    allowed_origins: Collection[str] | None = None,
    secret: str | bytes | None = None,
    ledger: "str | Redis | None" = None,
    limits: Limits | None = None,
) -> "PilotHandler":
    """The endpoint, as an ASGI app: `app.add_route("/api/pilot", create_pilot_handler(model="…"))`.

    Args:
        model: Such as `"anthropic/claude-haiku-4-5"`. By default the agent's, else that of the first key found.
        agent: Your own agent, with its instructions, tools and capabilities. It is never modified.
        deps: Turns a request into the run's `deps`. An `HTTPException` from it refuses the request.
        system: The server's own prompt.
        max_steps: Model calls in one request.
        pilot: The skills folder. By default `./.pilot`, if there is one.
        load_pilot_protocol: `False` reads no skills folder.
        debug: Print each request's events, and apply edits to skills without a restart.
        log: Append the events to a file in `./debug`, or in this folder.
        on_log_event: Gets each event. It may be async. A plain function is called on a thread.
        one_trace_per_turn: Put all requests of a user's turn in one trace, not in linked ones.
        get_provider_options: Called for each request. Returns `{provider: {option: value}}`.
        allowed_models: Other models that a page may ask for.
        allowed_origins: Origins that get CORS headers.
        secret: Signs approvals, and a turn's trace. By default `AGENTICKIT_SECRET`.
        ledger: A Redis URL or client, where several workers remember the spent approvals.
        limits: How much a page may ask of the endpoint.
    """
    options.expect("agent", agent, Agent, "a pydantic-ai Agent")
    options.expect("system", system, str, "a string")
    options.expect("pilot", pilot, str | os.PathLike, "the path of a folder")
    options.expect("load_pilot_protocol", load_pilot_protocol, bool, "True or False")
    options.expect("debug", debug, bool, "True or False")
    options.expect("log", log, bool | str | os.PathLike, "True, False or the path of a folder")
    options.expect("one_trace_per_turn", one_trace_per_turn, bool, "True or False")
    options.expect("limits", limits, Limits, "a Limits value, such as Limits(messages=500)")
    options.expect_count("max_steps", max_steps)
    options.expect_function("deps", deps, "request")
    options.expect_function("on_log_event", on_log_event, "event")
    options.expect_function("get_provider_options", get_provider_options)
    origins = options.origins(allowed_origins)
    limits = limits or Limits()
    skills = open_skills(pilot, budget=limits.skill_characters, live=debug) if load_pilot_protocol else None

    copilot = Copilot(
        hosted=host(agent, has_skills=skills is not None),
        models=choose_models(model, agent, options.strings("allowed_models", allowed_models)),
        system=system,
        skills=skills,
        desk=open_desk(secret, ledger, seconds=limits.approval_seconds),
        get_provider_options=get_provider_options,
        max_steps=max_steps,
        limits=limits,
    )
    tracing = Tracing(
        copilot.hosted.agent,
        copilot.models.own.model,
        debug=debug,
        log=log,
        on_log_event=on_log_event,
        one_trace_per_turn=one_trace_per_turn,
        secret=secret,
    )
    return PilotHandler(copilot, deps, tracing, origins)


class PilotHandler(Routable):
    """The ASGI app that `create_pilot_handler` returns. It answers on whatever path it is given."""

    def __init__(
        self, copilot: Copilot, deps: Callable[[Request], Any] | None, tracing: Tracing, origins: Collection[str]
    ) -> None:
        self._copilot = copilot
        self._deps = deps
        self._tracing = tracing
        self._origins = origins

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._app_for(Request(scope, receive), _NOT_GIVEN)(scope, receive, send)
        elif scope["type"] == "lifespan":
            for phase in ("startup", "shutdown"):
                await receive()
                if phase == "shutdown":
                    await self._tracing.flush()
                await send({"type": f"lifespan.{phase}.complete"})
        else:
            await send({"type": "websocket.close"})

    async def respond(self, request: Request, *, deps: Any = _NOT_GIVEN) -> Response:
        """Answer from a route of your own. `deps` is the value itself, and takes the place of the `deps` function."""
        return _Answer(self._app_for(request, deps))

    async def _respond(self, request: Request) -> Response:
        return await self.respond(request)

    def _app_for(self, request: Request, deps: Any) -> ASGIApp:
        app = partial(self._answer, request, deps)
        if not self._origins:
            return app
        return CORSMiddleware(
            app,
            allow_origins=self._origins,
            allow_methods=["POST"],
            allow_headers=["*"],
            allow_credentials="*" not in self._origins,
            expose_headers=["x-request-id"],
        )

    async def _answer(self, request: Request, deps: Any, scope: Scope, receive: Receive, send: Send) -> None:
        with self._tracing.request() as trace:
            outlet = Outlet(receive, send, request_id=trace.request_id)
            try:
                check_headers(request, self._copilot.limits)
                if deps is _NOT_GIVEN:
                    deps = await self._deps_of(request)
                turn = await Turn.prepare(self._copilot, await read_body(request, self._copilot.limits), trace)
            except ClientDisconnect:
                outlet.page_left = True
            except Exception as error:
                trace.failed(error)
                await outlet.refuse(explain(error))
            else:
                await outlet.serve(turn.run(deps, outlet))
            if outlet.page_left:
                trace.stopped()
                await outlet.hang_up()

    async def _deps_of(self, request: Request) -> Any:
        if self._deps is None:
            return None
        try:
            if inspect.iscoroutinefunction(self._deps):
                return await self._deps(request)
            # A plain function may block, on a database for one.
            deps = await run_in_threadpool(self._deps, request)
            return await deps if inspect.iscoroutine(deps) else deps
        except HTTPException as error:
            raise Failure.refused(error) from error


class _Answer(Response):
    """A response whose status is not known until it is sent. Headers and cookies that a route sets on it are kept."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self.raw_headers: list[tuple[bytes, bytes]] = []
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.raw_headers]
            await send(message)

        await self._app(scope, receive, send_with_headers)
        if self.background:
            await self.background()
