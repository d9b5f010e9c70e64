"""Running the converter: a few files at a time, each for a limited time, and each only once."""

import asyncio
import logging
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from ..runtime.processes import run_program
from .cache import Cache
from .converter.result import Converted
from .problems import Problem

logger = logging.getLogger("agentickit_pai")

_PROGRAM = Path(__file__).with_name("converter") / "main.py"
# Threads of its own, so that waiting for a converter holds up no other work.
_threads = ThreadPoolExecutor(2, thread_name_prefix="agentickit_pai.files")
_converted = Cache[Converted](lambda converted: len(converted.text) + sum(map(len, converted.pictures)))


async def convert(data: bytes, digest: bytes, kind: str, characters: int, *, deadline: float) -> Converted:
    """`kind` is "picture" or a document's extension. The deadline is on the event loop's clock."""
    key = (digest, kind, characters)
    if converted := _converted.get(key):
        return converted
    loop = asyncio.get_running_loop()
    if (seconds := deadline - loop.time()) <= 0:
        return Converted.left_out(Problem.TIMED_OUT)
    try:
        async with asyncio.timeout_at(deadline):
            run = partial(_run, data, kind, characters, seconds)
            return await loop.run_in_executor(_threads, _converted.get_or_make, key, run)
    except (TimeoutError, subprocess.TimeoutExpired):
        return Converted.left_out(Problem.TIMED_OUT)
    except OSError:
        logger.exception("A file was left out, because its converter could not be started.")
        return Converted.left_out(Problem.NO_CONVERTER)


def _run(data: bytes, kind: str, characters: int, seconds: float) -> Converted:
    done = run_program(_PROGRAM, kind, str(characters), data=data, timeout=seconds)
    said = done.stderr[-2_000:].decode(errors="replace").strip()
    if done.returncode:
        logger.info("A file could not be converted:\n%s", said)
        # Rust aborts when it is refused memory.
        return Converted.left_out(Problem.TOO_LARGE if done.returncode == -signal.SIGABRT else Problem.DAMAGED)
    converted = Converted.from_json(done.stdout)
    if Problem.NO_CONVERTER in converted.problems:
        logger.warning('A file could not be converted: %s. Run: pip install "agentickit-pai[files]"', said)
    return converted
