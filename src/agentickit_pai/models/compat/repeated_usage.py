"""Some servers, such as vLLM and LiteLLM, repeat the usage so far in each chunk. pydantic-ai would add it all up."""

from typing import Any

from pydantic_ai.models import StreamedResponse
from pydantic_ai.usage import RequestUsage


def counting_usage_once(stream: StreamedResponse) -> dict[str, object]:
    """Returns the stream's overrides. No provider reports a chunk's own share, so its largest report counts."""
    # A profile can say this only of Chat Completions. There, a last report of zeros would replace the total.
    record = getattr(stream, "_add_usage", None)
    if record is None:
        return {}

    def replace_usage(usage: RequestUsage, **options: Any) -> None:
        if options.get("reported", True) and usage.total_tokens >= stream.usage.total_tokens:
            record(usage, **{**options, "cumulative": True})

    return {"_add_usage": replace_usage}
