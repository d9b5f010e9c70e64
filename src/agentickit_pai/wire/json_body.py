"""From a body's bytes to JSON, within the limits."""

import json
import re
from array import array
from itertools import accumulate
from typing import NoReturn

from ..errors import Failure, Issue
from ..json_values import whole_characters
from ..limits import Limits

_STEPS_IN_AND_OUT = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[{]}"'))
_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def load_json(body: bytes, limits: Limits) -> object:
    _check_shape(body, limits)
    try:
        value = json.loads(body.decode("utf-8-sig"), parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        raise Failure.invalid(
            Issue("", f"The body is not JSON: see line {error.lineno}, column {error.colno}.")
        ) from None
    except UnicodeDecodeError:
        raise Failure.invalid(Issue("", "The body is not JSON in UTF-8.")) from None
    except ValueError:
        raise Failure.invalid(Issue("", "The body has a number that JSON cannot carry.")) from None
    if _ESCAPED_SURROGATE.search(body):
        return json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
    return value


def _check_shape(body: bytes, limits: Limits) -> None:
    """From the brackets alone, before a parser recurses into them or builds what they hold."""
    structure = body.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_STEPS_IN_AND_OUT, _NOT_STRUCTURE)
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    most = 2 * limits.json_objects
    if max(accumulate(array("b", brackets[:most])), default=0) > limits.json_depth:
        raise Failure.invalid(Issue("", f"The JSON is nested more than {limits.json_depth} levels deep."))
    if len(brackets) > most:
        message = f"The JSON has over {limits.json_objects:,} objects and arrays. Send less state, or start a new chat."
        raise Failure.invalid(Issue("", message))


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)
