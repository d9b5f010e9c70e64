"""Asking a provider to keep no copy of a chat, unless the app has chosen otherwise."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from pydantic_ai import ModelMessage, ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.native_tools import CodeExecutionTool, ImageGenerationTool, MCPServerTool

from ..json_values import as_object
from .choice import is_a
from .gateway import is_gateway
from .sdk_client import Proxy

# Each setting, and its field in a request.
_SETTINGS_THAT_NEED_STORAGE = {
    "openai_previous_response_id": "previous_response_id",
    "openai_conversation_id": "conversation",
    "openai_background": "background",
}
# pydantic-ai sends back only the ids of their results, and OpenAI looks up the rest.
_TOOLS_THAT_NEED_STORAGE = (CodeExecutionTool, ImageGenerationTool, MCPServerTool)
# The gateway calls these makers' Responses APIs.
_MAKERS_THAT_STORE = ("openai", "xai")


def may_store(model: Model) -> bool:
    """Whether a field of the request tells this model's server not to."""
    if is_a(model, "OpenAIResponsesModel"):
        return True
    if not is_a(model, "OpenAIChatModel"):
        return False
    if is_gateway(model.system, model.base_url):
        return _maker(model) in _MAKERS_THAT_STORE
    # OpenAI follows the project's setting. Other servers keep no Chat Completions, and some refuse the field.
    return f".{urlsplit(model.base_url or '').hostname}".endswith(".api.openai.com")


def without_storage(settings: Mapping[str, Any], model: Model, parameters: ModelRequestParameters) -> dict[str, Any]:
    chosen: dict[str, Any] = {**(model.settings or {}), **settings}
    body = as_object(chosen.get("extra_body"))
    store = body.get("store", chosen.get("openai_store"))
    if is_gateway(model.system, model.base_url) and is_a(model, "OpenAIChatModel"):
        options = as_object(body.get("providerOptions"))
        makers = {"store": bool(store), **as_object(options.get(_maker(model)))}
        return {**settings, "extra_body": {**body, "providerOptions": {**options, _maker(model): makers}}}
    if store is not None or "openai_store" in chosen or _needs_storage(chosen, model, parameters):
        return dict(settings)
    return {**settings, "openai_store": False}


def gemini_without_storage(client: Any) -> Any:
    """pydantic-ai has no setting for this field, and Google Cloud refuses it."""
    if client.vertexai:
        return client
    models = client.aio.models

    def generate(*, config: Mapping[str, Any], **arguments: Any) -> Any:
        return models.generate_content_stream(config={"store": False, **config}, **arguments)

    return Proxy(client, aio=Proxy(client.aio, models=Proxy(models, generate_content_stream=generate)))


def without_stored_reasoning(message: ModelMessage) -> ModelMessage:
    """OpenAI looks up reasoning that is sent back without its content, and refuses the request if it kept none."""
    if not isinstance(message, ModelResponse):
        return message
    reasoning = [part for part in message.parts if isinstance(part, ThinkingPart) and part.id]
    # The parts of one item share its id, and only one of them has the content.
    whole = {part.id for part in reasoning if part.signature or "raw_content" in (part.provider_details or {})}
    missing = {part.id for part in reasoning} - whole
    if not missing:
        return message
    kept = [part for part in message.parts if not (isinstance(part, ThinkingPart) and part.id in missing)]
    # OpenAI ties the items of a step to its reasoning by their ids, and refuses those ids without it.
    parts = [replace(part, id=None) if isinstance(part, TextPart | ToolCallPart) else part for part in kept]
    return replace(message, parts=parts)


def _needs_storage(chosen: Mapping[str, Any], model: Model, parameters: ModelRequestParameters) -> bool:
    body = as_object(chosen.get("extra_body"))
    if any(chosen.get(setting) or body.get(field) for setting, field in _SETTINGS_THAT_NEED_STORAGE.items()):
        return True
    # For a name that pydantic-ai does not know, such as an Azure deployment's, it sends back reasoning's id alone.
    if chosen.get("openai_send_reasoning_ids") and not model.profile.get("openai_supports_encrypted_reasoning_content"):
        return True
    return any(isinstance(tool, _TOOLS_THAT_NEED_STORAGE) for tool in parameters.native_tools)


def _maker(model: Model) -> str:
    return model.model_name.partition("/")[0]
