"""The base of our capabilities. None chooses its own position: `run/capabilities.py` has the one list."""

from typing import Any, Literal

from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering


class Capability(AbstractCapability[Any]):
    position: Literal["outermost", "innermost"] | None = None

    def get_ordering(self) -> CapabilityOrdering | None:
        return self.position and CapabilityOrdering(position=self.position)
