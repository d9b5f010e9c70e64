"""Listing chats across users and starting one, beside 100,000 chats and beside 1,000."""

import statistics
import tempfile
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from itertools import count
from time import perf_counter, time_ns
from typing import Any

import sqlalchemy as sql

from agentickit_pai import Limits, PilotHandler, create_pilot_handler
from agentickit_pai.chats.sql.tables import CHATS, USERS, metadata_columns
from agentickit_pai.users.ids import scope_of
from tests.support.postgres import running_postgres

from .bodies import exchange
from .cost import report
from .processes import Server

_LARGE, _SMALL = 100_000, 1_000
_ROUNDS, _PAGE = 200, 50
_TARGET = 1.5
_WEEK = timedelta(days=7)
_FILTERS: Mapping[str, Mapping[str, Any]] = {
    "all": {},
    "user": {"user": "ada"},
    "rating": {"rating": "down"},
    "since": {"since": _WEEK},
    "user, rating and since": {"user": "ada", "rating": "down", "since": _WEEK},
}


async def archive(_: Server) -> None:
    missed: list[str] = []
    with ExitStack() as stack:
        folder, postgres = stack.enter_context(tempfile.TemporaryDirectory()), stack.enter_context(running_postgres())
        stores = {"SQLite": f"sqlite:///{folder}/{{}}.db", "PostgreSQL": f"{postgres.url}&schema=of{{}}"}
        for store, url in stores.items():
            pilots = {size: await _filled(url.format(size), size) for size in (_LARGE, _SMALL)}
            works = {f"list, by {name}": partial(_list, filters) for name, filters in _FILTERS.items()}
            for name, work in {**works, "start a chat": partial(_start, count(1))}.items():
                waits = await _median_waits(pilots, work)
                report(f"archive: {store}: {name}, ms", {f"beside {size:,}": wait for size, wait in waits.items()})
                if waits[_LARGE] > _TARGET * waits[_SMALL]:
                    missed.append(f"{store}: {name}")
    if missed:
        raise SystemExit(f"Over {_TARGET} times as long: {'; '.join(missed)}")


async def _filled(url: str, size: int) -> PilotHandler:
    """Half of the chats are one user's. The complaints are the oldest, so that a scan would meet them last."""
    limits = Limits(chats_per_user=size)
    pilot = create_pilot_handler(model="ollama/unused", chats=url, user=str, limits=limits, load_pilot_protocol=False)
    await pilot.list_chats()
    now, rows = time_ns() // 1000, list[dict[str, object]]()
    for number in range(size):
        user = "ada" if number % 2 else f"user {number // 20}"
        scope, ratings = scope_of("default", user), {"reply": {"value": "down"}} if number < 4 * _PAGE else {}
        row = {"id": f"{scope}:{number}", "scope": scope, "title": "Hello", "branches": "", "revision": ""}
        rows.append({**row, "updated_at": now - size + number, **metadata_columns({"user": user, "ratings": ratings})})

    is_sqlite = url.startswith("sqlite")
    engine = sql.create_engine(url.partition("&schema")[0].replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        if not is_sqlite:
            connection.exec_driver_sql(f"SET search_path = agentickit_pai_of{size}")
        connection.execute(CHATS.insert(), rows)
        counts = sql.select(CHATS.c.scope, sql.func.count()).group_by(CHATS.c.scope)
        connection.execute(USERS.insert().from_select(["scope", "chats"], counts))
        if not is_sqlite:
            # Autovacuum would have done this while the table grew.
            connection.exec_driver_sql("ANALYZE pilot_chats, pilot_users")
    engine.dispose()
    return pilot


async def _median_waits(
    pilots: Mapping[int, PilotHandler], work: Callable[[PilotHandler], Awaitable[None]]
) -> dict[int, float]:
    waits: dict[int, list[float]] = {size: [] for size in pilots}
    for round_ in range(_ROUNDS):
        for size in sorted(pilots, reverse=round_ % 2 == 0):
            start = perf_counter()
            await work(pilots[size])
            waits[size].append((perf_counter() - start) * 1000)
    return {size: statistics.median(times) for size, times in waits.items()}


async def _list(filters: Mapping[str, Any], pilot: PilotHandler) -> None:
    if len(await pilot.list_chats(**filters)) != _PAGE:
        raise SystemExit(f"The page was not whole, with {filters}.")


async def _start(numbers: "count[int]", pilot: PilotHandler) -> None:
    """An import meets the same check and the same write as a first message, with no model to hide them."""
    await pilot.import_chat("ada", exchange(0), chat_id=f"new {next(numbers)}")
