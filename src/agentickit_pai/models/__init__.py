"""From the `model` option to pydantic-ai models, and the settings that they run with."""

from .choice import Models, NamedModel, choose_models

__all__ = ["Models", "NamedModel", "choose_models"]
