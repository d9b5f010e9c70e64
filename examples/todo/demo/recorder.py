"""A replay that asks a real model wherever it has no reply yet, and saves the answer."""

import json
from pathlib import Path

from pydantic_ai import ModelMessage, ModelResponse, ModelSettings, TextPart, ToolCallPart
from pydantic_ai.models import ModelRequestParameters

from agentickit_pai.models.providers import build_model

from .recording import Call, Cue, Recording, Step, newest_turn
from .replay import Replay

_SUGGESTIONS = Path(__file__).parents[1] / "src/suggestions.json"


class Recorder(Replay):
    def __init__(self, model: str, file: Path) -> None:
        super().__init__(Recording(model=model))
        self._model, _ = build_model(model)
        self._file = file
        self._prompts: dict[str, str] = json.loads(_SUGGESTIONS.read_bytes())

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        # The model sees no more of the chat or the page than the replay matches on, so its words hold wherever they do.
        turn = newest_turn(messages)
        cue = Cue.of(turn)
        if self.recording.reply_to(cue) is None:
            # A small model copes with one tool and no system prompt. Once it has a result, it needs no tool.
            tools = [
                tool for tool in model_request_parameters.function_tools if self._prompts.get(tool.name) == cue.prompt
            ]
            offered = ModelRequestParameters(function_tools=[] if cue.results else tools)
            response = await self._model.request(turn, ModelSettings(temperature=0), offered)
            reply = [
                part.content if isinstance(part, TextPart) else Call(tool=part.tool_name, input=part.args_as_dict())
                for part in response.parts
                if isinstance(part, TextPart | ToolCallPart)
            ]
            self.recording.steps.append(Step(cue=cue, reply=reply))
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(f"{self.recording.model_dump_json(indent=2)}\n", encoding="utf-8")
        return await super().request(messages, model_settings, model_request_parameters)
