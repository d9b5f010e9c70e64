"""An `ApiToolset` fetches its document once in a process, but a cassette must replay whichever test comes first."""

from collections.abc import Generator
from contextlib import contextmanager
from unittest import mock

from ...api.toolset import Api, ApiToolset


@contextmanager
def fetching_documents_again() -> Generator[None]:
    """A replayed document is forgotten afterwards, since the next test may call the real API."""
    read, used = ApiToolset.read, dict[int, ApiToolset]()

    async def read_once_in_this_test(toolset: ApiToolset) -> Api:
        if id(toolset) not in used:
            used[id(toolset)] = toolset
            toolset.forget_remote_document()
        return await read(toolset)

    try:
        with mock.patch.object(ApiToolset, "read", read_once_in_this_test):
            yield
    finally:
        for toolset in used.values():
            toolset.forget_remote_document()
