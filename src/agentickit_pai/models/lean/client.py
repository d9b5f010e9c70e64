"""The provider's own SDK client, with a cheaper `create`."""

from functools import cached_property, partial
from typing import Any, cast

from ..sdk_client import streaming_method, with_method
from .sdk import create


class LeanClientMixin:
    @cached_property
    def client(self) -> Any:
        client, path = cast(Any, super()).client, streaming_method(type(self))
        return with_method(client, path, lambda resource: partial(create, resource)) if path else client
