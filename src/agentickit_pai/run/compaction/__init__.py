"""Keeping a chat within the model's window, by summaries and by cutting long results."""
