"""Approvals that a page can neither forge nor use twice."""

from .desk import Desk, Review, open_desk
from .signing import Ticket

__all__ = ["Desk", "Review", "Ticket", "open_desk"]
