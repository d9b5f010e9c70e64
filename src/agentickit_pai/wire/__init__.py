"""The AI SDK's format, both ways. Nothing here does I/O.

In: a body becomes frozen types, or a failure that names what is wrong, and its chat is repaired for the model.
Out: a run's events become frames, in an order that every page accepts.
"""

from .frames import Frame
from .json_body import load_json
from .message_writer import MessageWriter
from .repair import RepairOptions, repair
from .reply import Reply, opening_frames
from .request import PageRequest, parse_request
from .review import Review

__all__ = [
    "Frame",
    "MessageWriter",
    "PageRequest",
    "RepairOptions",
    "Reply",
    "Review",
    "load_json",
    "opening_frames",
    "parse_request",
    "repair",
]
