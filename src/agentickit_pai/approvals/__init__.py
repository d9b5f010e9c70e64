"""Approvals that a page can neither forge nor use twice."""

from .approvals import Approvals, open_approvals
from .signing import VerifiedApproval, nonce_in

__all__ = ["Approvals", "VerifiedApproval", "nonce_in", "open_approvals"]
