"""The trust boundary: bytes from a page become frozen types, or an envelope that names what is wrong."""

from .body import check_headers, read_body
from .browser_tools import BrowserTool
from .messages import Call, Data, File, Message, Part, Reasoning, Step, Text
from .page import PageRequest, StateEntry, parse_request

__all__ = [
    "BrowserTool",
    "Call",
    "Data",
    "File",
    "Message",
    "PageRequest",
    "Part",
    "Reasoning",
    "StateEntry",
    "Step",
    "Text",
    "check_headers",
    "parse_request",
    "read_body",
]
