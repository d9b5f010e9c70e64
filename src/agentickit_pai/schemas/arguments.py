"""Checking a call's arguments in a limited time.

jsonschema-rs holds the GIL and cannot be interrupted, and a page chooses the schema. So only a check that is sure to be
quick is made here. Any other gets a process of its own.
"""

import json
import logging
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from ..runtime.processes import run_program
from ..runtime.threads import Threads
from . import validation
from .page import for_checking
from .tree import Schema, walk

logger = logging.getLogger("agentickit_pai")

# Without these, each part of a schema looks at each part of a value once at most, and briefly.
_COSTLY = {
    *("$ref", "$dynamicRef", "$recursiveRef", "pattern", "patternProperties"),
    *("unevaluatedItems", "unevaluatedProperties", "uniqueItems", "multipleOf"),
}
# These bound the length of the schema's JSON, and that length times the length of the value's.
_QUICK_SCHEMA = 8_192
_QUICK_PRODUCT = 1_000_000
# The process limits its own CPU time, which a busy machine may be slow to give it.
_WAIT_SECONDS = 10
_THREADS = Threads(2)
_TOO_COMPLEX: validation.Mistake = ((), "too large or complex to check. Send less at a time.")


async def find_mistakes(schema: Schema, value: object, prefix: Sequence[str]) -> list[str]:
    schema, value = for_checking(schema), value
    if _is_quick(schema, value):
        mistakes = validation.mistakes_in(schema, value)
    else:
        mistakes = await _THREADS.run(_in_a_process, schema, value)
    return [f"- {'.'.join(map(str, [*prefix, *path])) or 'arguments'}: {message}" for path, message in mistakes]


def retry_prompt(mistakes: Sequence[str]) -> str:
    return "\n".join(["The arguments do not match the tool's schema:", *mistakes])


def _is_quick(schema: Schema, value: object) -> bool:
    size = len(json.dumps(schema))
    is_small = size <= _QUICK_SCHEMA and size * len(json.dumps(value)) <= _QUICK_PRODUCT
    return is_small and all(_COSTLY.isdisjoint(node) for node in walk(schema))


def _in_a_process(schema: Schema, value: object) -> list[validation.Mistake]:
    with suppress(subprocess.TimeoutExpired):
        done = run_program(validation.__file__, data=json.dumps([schema, value]).encode(), timeout=_WAIT_SECONDS)
        if done.returncode == 0:
            return json.loads(done.stdout)
        # A process that reaches a limit is killed, and has nothing to say.
        if done.stderr:
            logger.warning(
                "A call's arguments could not be checked:\n%s", done.stderr[-2_000:].decode(errors="replace")
            )
    return [_TOO_COMPLEX]
