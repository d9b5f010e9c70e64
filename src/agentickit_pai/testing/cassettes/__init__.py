"""Recorded HTTP traffic. None of this is public, and only `hooks` and `summary` know of pytest.

The package imports nothing itself, because the plugin loads it in suites that have no cassettes.
"""

FORMAT_KEY = "agentickit_pai_cassette"
MISS_ATTRIBUTE = "agentickit_pai_miss"
"""On the report of a test that does not fit its cassette. pytest-xdist passes it on."""
MODES = ("none", "once", "new_episodes", "all", "rewrite")
"""pytest-recording's."""
