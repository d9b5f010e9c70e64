"""Recorded HTTP traffic. None of this is public, and only `hooks` knows of pytest.

The package imports nothing itself, because the plugin loads it in suites that have no cassettes.
"""

FORMAT_KEY = "agentickit_pai_cassette"
MODES = ("none", "once", "new_episodes", "all", "rewrite")
"""pytest-recording's."""
