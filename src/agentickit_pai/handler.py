"""`create_pilot_handler`: the options, checked and put together."""

import os
import traceback
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from pydantic_ai import Agent
from pydantic_ai.conversation_store import ConversationStore
from pydantic_ai.models import Model

from . import options
from .chats import Chats, StoreCounters, open_store
from .http.endpoint import PilotHandler
from .http.page_chats import PageChats
from .http.sign_in import DepsOption, SignIn, UserOption
from .http.stored_chats import StoredChats
from .limits import Limits
from .models import choose_models
from .run import Copilot
from .run.hosted_agent import host
from .runtime.redis_client import address_of, open_redis
from .runtime.timings import Timings
from .skills import open_skills
from .tracing import Tracing
from .usage import Accounts, Budgets, RedisCounters
from .users.ids import checked_namespace
from .users.sharing import StoreUse, check_sharing

if TYPE_CHECKING:
    from redis.asyncio import Redis

_ProviderOptions = Mapping[str, Mapping[str, Any]] | None


def create_pilot_handler(
    *,
    model: str | Model | Callable[[], str | Model] | None = None,
    agent: Agent[Any, Any] | None = None,
    deps: DepsOption | None = None,
    user: UserOption | None = None,
    chats: str | ConversationStore | None = None,
    namespace: str | None = None,
    system: str | None = None,
    max_steps: int = 5,
    pilot: str | os.PathLike[str] | None = None,
    load_pilot_protocol: bool = True,
    debug: bool = False,
    log: bool | str | os.PathLike[str] = False,
    on_log_event: Callable[[dict[str, Any]], object] | None = None,
    on_usage: Callable[[dict[str, Any]], object] | None = None,
    one_trace_per_turn: bool = True,
    get_provider_options: Callable[[], _ProviderOptions | Awaitable[_ProviderOptions]] | None = None,
    allowed_models: Collection[str] | None = None,
    allowed_origins: Collection[str] | None = None,
    secret: str | bytes | None = None,
    redis: "str | Redis | None" = None,
    limits: Limits | None = None,
    _timings: Timings | None = None,
) -> PilotHandler:
    """The endpoint, as an ASGI app: `app.add_route("/api/pilot", create_pilot_handler(model="…"))`.

    Args:
        model: Such as `"anthropic/claude-haiku-4-5"`. By default the agent's, else that of the first key found.
        agent: Your own agent, with its instructions, tools and capabilities. It is never modified.
        deps: Turns a request into the run's `deps`, or is a FastAPI `Depends(...)`, which closes before the run starts.
            An `HTTPException` from it refuses the request.
        user: Turns the run's `deps` into the user's id. An empty id refuses the request.
        chats: Where the server keeps each user's chats: a `sqlite:///` or `postgresql://` URL, or a store.
        namespace: Keeps this handler's users apart from another's in the same database or Redis.
        system: The server's own prompt.
        max_steps: Model calls in one request.
        pilot: The skills folder. By default `./.pilot`, if there is one.
        load_pilot_protocol: `False` reads no skills folder.
        debug: Print each request's events, and apply edits to skills without a restart.
        log: Append the events to a file in `./debug`, or in this folder.
        on_log_event: Gets each event. It may be async. A plain function is called on a thread.
        on_usage: Gets each request's user, tokens and cost, before the request ends. It may be async.
        one_trace_per_turn: `False` gives each request of a turn its own trace, linked to the one before.
        get_provider_options: Called for each request. Returns `{provider: {option: value}}`.
        allowed_models: Other models that a page may ask for.
        allowed_origins: Origins that get CORS headers.
        secret: Signs the trace of a turn that its page holds. By default `AGENTICKIT_SECRET`, or a key that is derived.
        redis: A URL or client that several workers share: for live replies, or for budgets and approvals.
        limits: How much a page may ask of the endpoint.
        _timings: For this package's own tests.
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
    sign_in = SignIn(deps, user)
    options.expect_function("on_log_event", on_log_event, "event")
    options.expect_function("on_usage", on_usage, "usage")
    options.expect_function("get_provider_options", get_provider_options)
    if chats is not None and user is None:
        raise TypeError("`chats` needs `user`, so that each chat has an owner. Add user=lambda deps: deps.id.")
    options.expect("secret", secret, str | bytes, "a string")
    name = checked_namespace(namespace)
    limits, timings = limits or Limits(), _timings or Timings()
    shared = open_redis(redis, timeout=timings.redis_timeout)
    origins = options.origins(allowed_origins)
    if user is None and (limits.tokens_per_day or limits.dollars_per_day or limits.runs_per_user):
        raise TypeError("A budget in `limits` is for each user, so it needs `user`. Add user=lambda deps: deps.id.")
    skills = open_skills(pilot, budget=limits.skill_characters, live=debug) if load_pilot_protocol else None

    copilot = Copilot(
        hosted=host(agent, has_skills=skills is not None),
        models=choose_models(model, agent, options.strings("allowed_models", allowed_models)),
        system=system,
        skills=skills,
        get_provider_options=get_provider_options,
        max_steps=max_steps,
        limits=limits,
        timings=timings,
    )
    if chats is None:
        backend = PageChats(copilot, shared, name)
        counters, address = (None, None) if shared is None else (RedisCounters(shared, timings), address_of(shared))
    else:
        store, address = open_store(chats)
        backend = StoredChats(Chats(copilot, store, shared, name), limits)
        counters = StoreCounters(store, timings)
    tracing = Tracing(
        copilot.hosted.agent,
        copilot.models.own.model,
        debug=debug,
        log=log,
        on_log_event=on_log_event,
        one_trace_per_turn=one_trace_per_turn,
        secret=secret,
    )
    accounts = Accounts(limits, Budgets(counters, timings), name, on_usage)
    handler = PilotHandler(copilot.hosted.agent, backend, sign_in, tracing, accounts, origins, limits, timings)
    if address is not None:
        # With no `deps`, users sign in at a route that we cannot see, so the line that makes the handler stands for it.
        caller = traceback.extract_stack(limit=2)[0]
        way_in = deps or (user and (caller.filename, caller.lineno))
        check_sharing(handler, StoreUse(address, (way_in, user)), namespace)
    return handler
