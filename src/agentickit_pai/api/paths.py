"""Path templates, and whether a path that was made from one could be routed to another. It does no I/O."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

_PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
# Servers and proxies decode a path before they route it, so encoding these would not keep them in their segment.
_LEAVES_ITS_SEGMENT = re.compile(r"[/\\\x00-\x1f\x7f]|%(25)*(2f|5c)|^(\.|%2e){0,2}(;|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Route:
    template: str
    methods: Collection[str] = ()
    """With none, it takes any method, as a mount does."""

    @cached_property
    def segments(self) -> list[str]:
        return self.template.split("/")

    @cached_property
    def names(self) -> list[str]:
        return _PLACEHOLDER.findall(self.template)

    @cached_property
    def shape(self) -> str:
        """Two templates of one shape are the same path, whatever they call its parameters."""
        return _PLACEHOLDER.sub("{}", self.template).rstrip("/")

    def filled(self, values: Mapping[str, str]) -> str:
        return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), self.template)

    def values_in(self, path: str) -> dict[str, str] | None:
        match = self._pattern.fullmatch(path)
        return match and dict(zip(self.names, match.groups(), strict=True))

    def could_take(self, path: str, meant: "Route") -> bool:
        """Returns whether a router might send here a path of `meant`, since one of its values spells our own text."""
        segments = path.split("/")
        # Starlette writes a mount so, and it takes all that follows.
        is_open_ended = self.segments[-1] == "{path}"
        if self.values_in("/".join(segments[: len(self.segments)]) if is_open_ended else path) is None:
            return False
        return self.fixes_a_value_of(meant)

    def fixes_a_value_of(self, meant: "Route") -> bool:
        return any(
            "{" in theirs and _fixed_length(ours) > _fixed_length(theirs)
            for ours, theirs in zip(self.segments, meant.segments, strict=False)
        )

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("([^/]+)".join(map(re.escape, _PLACEHOLDER.split(self.template)[::2])))


class Routes:
    """Every route that the app is known to have, included or not."""

    def __init__(self, routes: Collection[Route], route_at: Callable[[str], Route | None] | None) -> None:
        """`route_at` asks a router whose routes are not listed."""
        self._routes = routes
        self._route_at = route_at
        self._shapes = {(method, route.shape) for route in routes for method in route.methods}

    def has(self, method: str, shape: str) -> bool:
        return (method, shape) in self._shapes

    def is_only_for(self, route: Route, method: str, path: str) -> bool:
        if not route.names:
            return True
        if self._route_at and (found := self._route_at(path)) and found.fixes_a_value_of(route):
            return False
        # Most routes differ in their fixed start, which is quick to see.
        rivals = (each for each in self._routes if path.startswith(each.template.partition("{")[0]))
        return not any(each.could_take(path, route) for each in rivals if not each.methods or method in each.methods)


def is_one_segment(value: str) -> bool:
    return not _LEAVES_ITS_SEGMENT.search(value)


def _fixed_length(segment: str) -> int:
    return len(_PLACEHOLDER.sub("", segment))
