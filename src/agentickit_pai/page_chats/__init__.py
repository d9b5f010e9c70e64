"""Chats that the page holds: repairing what it posts, and the journal of their approvals."""

from .journal import ApprovalJournal
from .records import open_records
from .repair import RepairOptions, repair

__all__ = ["ApprovalJournal", "RepairOptions", "open_records", "repair"]
