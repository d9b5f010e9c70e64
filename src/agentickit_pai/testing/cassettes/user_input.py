"""What a test's user types and attaches, read from the posts to the endpoint.

In a request to the model it is mixed with page state and with this package's wording, and nothing there marks it.
"""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest import mock

from pydantic_ai import BinaryContent

from ...calls import Outcome
from ...http import endpoint
from ...json_values import as_object


@contextmanager
def watch_user_input(on_post: Callable[[list[str]], None]) -> Generator[None]:
    """It sees each post to any handler in this process, whether a `Page` or another client made it."""
    read_body = vars(endpoint)["read_body"]

    async def read_and_report(*arguments: Any, **options: Any) -> bytes:
        body = await read_body(*arguments, **options)
        # A test may post a malformed body, which is for the endpoint to refuse.
        with suppress(ValueError, TypeError, RecursionError):
            on_post(list(_texts_in(json.loads(body))))
        return body

    with mock.patch.object(endpoint, "read_body", read_and_report):
        yield


def _texts_in(body: object) -> Iterator[str]:
    for message in map(as_object, as_object(body).get("messages", ())):
        is_users = message.get("role") == "user"
        for part in message.get("parts", ()):
            match part:
                case {"type": "text", "text": str(text)} if is_users:
                    yield text
                case {"type": "file", "url": str(url)} if is_users:
                    # A file that is not text reaches the model as data, which is compared by itself.
                    with suppress(ValueError):
                        yield BinaryContent.from_data_uri(url).data.decode("utf-8-sig")
                case {"approval": {"reason": str(reason)}} | {"output": {"ok": False, "feedback": str(reason)}}:
                    # The page gives a reason of its own for a call that the user only passed over.
                    if reason not in (outcome.sentence for outcome in Outcome):
                        yield reason
                case _:
                    pass
