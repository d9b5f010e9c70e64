"""What a page is told of a server tool's calls, beyond their names and arguments. It comes from the tool's metadata."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self, cast

from pydantic_ai import ToolDefinition

from ..json_values import Json

_HttpRequest = Callable[[Json], Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class ToolDisplay:
    title: str | None = None
    http_request: _HttpRequest | None = None
    """It gives the method and the path that a call with these arguments requests."""

    @classmethod
    def of(cls, tool: ToolDefinition) -> Self | None:
        metadata = tool.metadata or {}
        title, request = metadata.get("title"), metadata.get("http_request")
        title = title.strip() if isinstance(title, str) else None
        # A title is written for the user. A path is not, and may show what a hidden tool keeps from the page.
        has_request = callable(request) and tool.ui_visibility in (None, "public")
        return cls(title, cast(_HttpRequest, request) if has_request else None) if title or has_request else None

    def request_of(self, arguments: object) -> Json | None:
        if not (self.http_request and isinstance(arguments, dict)):
            return None
        request = self.http_request(cast(Json, arguments))
        return {"method": request["method"], "path": request["path"]}
