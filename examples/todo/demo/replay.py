"""A model that says only what a real one said in the same position. Everything else in the endpoint really runs."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai import ModelMessage, ModelResponse, ModelSettings, RunContext, TextPart, ToolCallPart
from pydantic_ai.models import CompletedStreamedResponse, Model, ModelRequestParameters, StreamedResponse

from .recording import Cue, Recording, newest_turn

_NOTE = "**A note from the demo, not a model:**"
_OTHER_OUTCOME = f"{_NOTE} the recording has no reply to this outcome. The card above shows what happened."
_OTHER_PROMPT = f"""{_NOTE} this replay knows only the suggestions. To ask anything, go live with a key:

```
GROQ_API_KEY=… scripts/demo
```

A key for OpenRouter, Anthropic, OpenAI, Google or Mistral works too. Or use an Ollama model that is good with tools:

```
ollama pull qwen3
scripts/demo --model ollama/qwen3
```"""


class Replay(Model):
    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self.recording = recording

    @property
    def model_name(self) -> str:
        return "replay"

    @property
    def system(self) -> str:
        return "demo"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        cue = Cue.of(newest_turn(messages))
        reply = self.recording.reply_to(cue) or [_OTHER_OUTCOME if cue.results else _OTHER_PROMPT]
        parts = [TextPart(part) if isinstance(part, str) else ToolCallPart(part.tool, part.input) for part in reply]
        finish_reason = "stop" if all(isinstance(part, str) for part in reply) else "tool_call"
        return ModelResponse(parts, model_name=self.model_name, finish_reason=finish_reason)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        response = await self.request(messages, model_settings, model_request_parameters)
        yield CompletedStreamedResponse(response, model_request_parameters=model_request_parameters, replay_events=True)
