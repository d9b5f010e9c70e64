"""Starts a burst of requests in their order.

Preparing a run yields to the event loop dozens of times. Runs that began together would advance in step, and none
would reach its model before all were prepared.
"""

import asyncio
from dataclasses import dataclass, field

from anyio.lowlevel import RunVar

# A shorter queue is gone before a reader would notice it.
_LONG_QUEUE = 32


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


_queues = RunVar[_Queue]("agentickit_pai.admission")


async def wait_for_admission() -> None:
    """Lets one caller through in every second pass of the loop. What a caller then waits for holds up no other."""
    queue = _queue()
    queue.length += 1
    try:
        await queue.lock.acquire()
    finally:
        queue.length -= 1
    asyncio.get_running_loop().call_soon(queue.lock.release)


def has_queue() -> bool:
    return _queue().length >= _LONG_QUEUE


def _queue() -> _Queue:
    if (queue := _queues.get(None)) is None:
        _queues.set(queue := _Queue())
    return queue
