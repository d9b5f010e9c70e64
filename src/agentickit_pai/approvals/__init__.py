"""Approvals that a page can neither forge nor use twice."""

from .approvals import Approvals, open_approvals
from .signing import VerifiedApproval

__all__ = ["Approvals", "VerifiedApproval", "open_approvals"]
