"""Traces and logs."""

from .requests import RequestTrace, Tracing

__all__ = ["RequestTrace", "Tracing"]
