"""Running the converter: a few files at a time, each for a limited time, and each only once."""

import asyncio
import logging
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from ..limits import Limits
from ..runtime.processes import run_program
from .cache import Cache
from .problems import Problem

logger = logging.getLogger("agentickit_pai")

PICTURE = "picture"
Converted = tuple[bytes, Problem | None]

_PROGRAM = Path(__file__).with_name("convert.py")
# Threads of its own, so that waiting for a converter holds up no other work.
_threads = ThreadPoolExecutor(2, thread_name_prefix="agentickit_pai.files")
_converted = Cache[Converted](lambda converted: len(converted[0]))


async def convert(data: bytes, digest: bytes, kind: str, limits: Limits, *, deadline: float) -> Converted:
    """`kind` is `PICTURE` or a document's extension. The deadline is on the event loop's clock."""
    key = (digest, kind, limits.file_characters)
    if converted := _converted.get(key):
        return converted
    loop = asyncio.get_running_loop()
    if loop.time() >= deadline:
        return b"", Problem.TIMED_OUT
    try:
        async with asyncio.timeout_at(deadline):
            return await loop.run_in_executor(_threads, _converted.get_or_make, key, partial(_run, data, kind, limits))
    except (TimeoutError, subprocess.TimeoutExpired):
        return b"", Problem.TIMED_OUT
    except OSError:
        logger.exception("A file was left out, because its converter could not be started.")
        return b"", Problem.NO_CONVERTER


def _run(data: bytes, kind: str, limits: Limits) -> Converted:
    done = run_program(_PROGRAM, kind, str(limits.file_characters), data=data, timeout=limits.file_seconds)
    if done.returncode:
        logger.info("A file could not be converted:\n%s", done.stderr[-2_000:].decode(errors="replace"))
        # Rust aborts when it is refused memory.
        return b"", Problem.TOO_LARGE if done.returncode == -signal.SIGABRT else Problem.DAMAGED
    code, _, content = done.stdout.partition(b"\n")
    problem = None if code == b"ok" else Problem(code.decode())
    if problem is Problem.NO_CONVERTER:
        logger.warning('A file could not be converted: %s. Run: pip install "agentickit-pai[files]"', content.decode())
        return b"", problem
    return content, problem
