"""Recorded HTTP traffic. None of this is public, and only `runs` knows of pytest.

The package imports nothing itself, because the plugin loads `stand_ins` in suites that have no cassettes.
"""

MODES = ("none", "once", "new_episodes", "all", "rewrite")
"""pytest-recording's."""
