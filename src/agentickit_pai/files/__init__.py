"""Turning a file into something that a model takes: text, or a common kind of picture. It knows no chat.

Nothing is imported here, since each conversion starts a process that imports this package.
"""
