"""Summaries, and the cutting of long results, keep a chat within the model's window."""
