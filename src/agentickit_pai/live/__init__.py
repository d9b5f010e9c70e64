"""Runs in progress, as their followers see them: in this process, or through Redis from another."""

from .live_run import LiveRun
from .relay import Relay

__all__ = ["LiveRun", "Relay"]
