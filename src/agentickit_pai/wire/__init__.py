"""The AI SDK's format, both ways. Nothing here does I/O.

In: a body becomes frozen types, or a failure that names what is wrong.
Out: a run's events become frames, in an order that every page accepts.
"""

from .frames import Frame
from .json_body import load_json
from .message_writer import MessageWriter
from .reply import Reply, opening_frames
from .request import PageRequest, parse_request
from .run_input import build_run_input, changes_in

__all__ = [
    "Frame",
    "MessageWriter",
    "PageRequest",
    "Reply",
    "build_run_input",
    "changes_in",
    "load_json",
    "opening_frames",
    "parse_request",
]
