"""Chats that the page holds: repairing what it posts, and the journal of their approvals."""
