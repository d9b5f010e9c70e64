"""Runs the benchmarks that are named, or all of them."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial

import click

from . import api, archive, cost, endurance, faults, files, interfaces, limits, long_chats, stored, tooling, workers
from .processes import Server, serving

_BENCHMARKS: dict[str, Callable[[Server], Coroutine[None, None, None]]] = {
    **{name: partial(cost.compare, name) for name in cost.LOADS},
    "cache": cost.cache,
    "stored": stored.long_chat,
    "list": stored.listing,
    "archive": archive.archive,
    "long": long_chats.long_chats,
    "api": api.api,
    "interfaces": interfaces.interfaces,
    "files": files.first_reads,
    "testing": tooling.testing,
    "commands": tooling.commands,
    "sink": cost.sink,
    "limits": limits.limits,
    "results": limits.results,
    "soak": endurance.soak,
    "stall": endurance.stall,
    "followers": endurance.followers,
    "workers": workers.workers,
    "faults": faults.faults,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(_BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    for name in names or _BENCHMARKS:
        with serving("provider") as provider:
            asyncio.run(_BENCHMARKS[name](provider))


main(prog_name="scripts/bench")
