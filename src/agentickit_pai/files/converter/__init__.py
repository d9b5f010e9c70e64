"""The program that converts one file. `main.py` starts it, and each kind of file has a module.

anydoc reads the Office formats. It drops some of what a person sees, such as a symbol or a raised digit, so that is
first written into the file's XML as plain text.
"""
