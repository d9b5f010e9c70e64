"""Finding a model that can call tools, in an Ollama that is already running."""

import os

import httpx2
from pydantic import BaseModel

_DEFAULT_URL = "http://localhost:11434"


class _Model(BaseModel):
    name: str
    remote_host: str = ""


class _Tags(BaseModel):
    models: list[_Model]


class _Details(BaseModel):
    capabilities: list[str] = []


def find_model() -> str:
    """Raises a `LookupError` that says why there is none."""
    url = (os.environ.get("OLLAMA_BASE_URL", "").strip() or _DEFAULT_URL).rstrip("/").removesuffix("/v1")
    try:
        with httpx2.Client(base_url=url, timeout=5) as ollama:
            # A cloud model would send the chat off this machine, which nobody has asked for.
            for model in _Tags.model_validate_json(ollama.get("/api/tags").raise_for_status().content).models:
                if not model.remote_host and _calls_tools(ollama, model):
                    return f"ollama/{model.name}"
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise LookupError(f"no Ollama answers at {url}") from error
    raise LookupError(f"the Ollama at {url} has no local model that can call tools")


def _calls_tools(ollama: httpx2.Client, model: _Model) -> bool:
    shown = ollama.post("/api/show", json={"model": model.name})
    return shown.is_success and "tools" in _Details.model_validate_json(shown.content).capabilities
