"""What a slow server tool tells the page while it works."""

from dataclasses import dataclass

from pydantic_ai.messages import CustomEvent


@dataclass(kw_only=True)
class Progress(CustomEvent, name="pilot-progress"):
    """The tool's card shows it. It is not stored: `await ctx.emit(Progress(message="Page 2 of 5", fraction=0.4))`."""

    message: str
    fraction: float | None = None
    """It is from 0 to 1, where the tool can tell."""

    def to_payload(self) -> dict[str, object]:
        known = {} if self.fraction is None else {"fraction": self.fraction}
        return {"toolCallId": self.tool_call_id, "message": self.message, **known}
