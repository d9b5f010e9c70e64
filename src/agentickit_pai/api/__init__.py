"""The app's own API as tools: its OpenAPI operations, called as the signed-in user.

This file imports nothing, so that a handler with no `ApiToolset` loads only `caller`.
"""
