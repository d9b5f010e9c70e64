"""The versions of the packages that word a request. Under other versions, the same test may send something else."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata

from .privacy import Sent

_ALWAYS_NOTED = ("agentickit-pai", "pydantic-ai-slim")
# Each SDK, and how it gives its version in one of the headers below.
_SDKS = {
    "anthropic": "{}",
    "google-genai": "google-genai-sdk/{}",
    "groq": "{}",
    "mistralai": "mistral-client-python/{}",
    "openai": "{}",
}
# These word the text of an attached document.
_CONVERTERS = ("firecrawl-anydoc", "mammoth", "pypdfium2")
_HEADERS = ("user-agent", "x-stainless-package-version")


def versions_behind(requests: Iterable[Sent], *, has_read_a_document: bool) -> dict[str, str]:
    """Only an SDK that sent one of the requests is noted, so that an upgrade of another one loosens nothing."""
    words = {word for sent in requests for name in _HEADERS for word in sent.headers.get(name, "").split()}
    sdks = [name for name, pattern in _SDKS.items() if pattern.format(_installed(name)) in words]
    converters = _CONVERTERS if has_read_a_document else ()
    return {name: _installed(name) for name in (*_ALWAYS_NOTED, *sdks, *converters)}


def changes_since(noted: Mapping[str, str]) -> list[str]:
    """A phrase for each version that has changed. A cassette that notes none counts as changed."""
    if not noted:
        return ["it notes none"]
    return [f"{name} {then}, now {_installed(name)}" for name, then in noted.items() if then != _installed(name)]


@cache
def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"
