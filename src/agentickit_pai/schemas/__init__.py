"""A page's JSON Schemas: their limits, what the model is shown, and whether a call matches one.

This file imports nothing, so that the process that runs `validation` starts quickly.
"""
