"""What a key or a password looks like, and how it is hidden. Spans, logs and cassettes all go by this."""

from .patterns import is_distinctive, is_secret_name, is_secret_parameter, keys_in_environment
from .redactor import Redactor

__all__ = ["Redactor", "is_distinctive", "is_secret_name", "is_secret_parameter", "keys_in_environment"]
