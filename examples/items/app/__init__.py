"""A small app with users and their items. All of its copilot is in `copilot.py`."""
