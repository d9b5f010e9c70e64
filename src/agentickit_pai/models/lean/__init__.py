"""pydantic-ai's model classes, less the work that they would repeat for every request.

The provider gets the same request and the run gets the same response. A `Model` that an app passes is left as it is.
"""

from collections.abc import Callable
from functools import cache

from pydantic_ai.models import Model

from .client import LeanClientMixin
from .schemas import SchemaCacheMixin

# These have a client with OpenAI's methods.
_OPENAI_COMPATIBLE = {"OpenAIChatModel", "OpenAIResponsesModel", "GroqModel"}


@cache
def lean(model_class: type[Model]) -> Callable[..., Model]:
    is_openai_compatible = any(base.__name__ in _OPENAI_COMPATIBLE for base in model_class.__mro__)
    mixins = (SchemaCacheMixin, LeanClientMixin) if is_openai_compatible else (SchemaCacheMixin,)
    return type(model_class.__name__, (*mixins, model_class), {"__module__": __name__})
