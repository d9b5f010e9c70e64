"""The AI SDK's format, both ways. Nothing here does I/O.

In: a body becomes frozen types, or a failure that names what is wrong, and its chat is repaired for the model.
Out: a run's events become frames, in an order that every page accepts.
"""

from .frames import Frame
from .json_body import load_json
from .repair import RepairOptions, repair
from .reply import Reply
from .request import PageRequest, parse_request
from .review import Review

__all__ = ["Frame", "PageRequest", "RepairOptions", "Reply", "Review", "load_json", "parse_request", "repair"]
