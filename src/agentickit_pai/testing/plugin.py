"""The pytest plugin. It loads in every suite where the package is installed, under any pytest, so it does little.

It has no fixtures, and adds no option that the command line does not use. The rest is in `cassettes.hooks`.
"""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import ExitStack
from glob import glob
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest

from .cassettes import MISS_ATTRIBUTE, MODES
from .cassettes.environments import environment_under
from .cassettes.stand_ins import with_stand_ins

_MARKER = "pilot_vcr"
_SUMMARY = "agentickit_pai_summary"
_OPTIONS: dict[str, dict[str, Any]] = {
    "--record-mode": {"choices": MODES},
    "--disable-recording": {"action": "store_true"},
}
_WHILE_IMPORTING = pytest.StashKey[ExitStack]()


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None]:
    early_config.stash[_WHILE_IMPORTING] = stack = ExitStack()
    early_config.add_cleanup(stack.close)
    # A stand-in would hide the real key from `load_dotenv`, so a run that replays nothing gets none.
    if find_spec("vcr") and _will_replay(args):
        found = environment_under(_test_roots(early_config), early_config.getini("norecursedirs"))
        stack.enter_context(with_stand_ins(found))
    yield
    # pytest-recording, or a conftest, may own these options. Both have added theirs by now.
    _, unknown = parser.parse_known_and_unknown_args(args)
    for name in _OPTIONS.keys() & {argument.partition("=")[0] for argument in unknown}:
        parser.addoption(name, **_OPTIONS[name])


class _SummaryLoader:
    """Under pytest-xdist, the process that prints the failures collects no test, and so learns of cassettes here."""

    def __init__(self, config: pytest.Config) -> None:
        self._plugins = config.pluginmanager

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, MISS_ATTRIBUTE) and not self._plugins.has_plugin(_SUMMARY):
            from .cassettes.summary import Summary

            self._plugins.register(Summary(), _SUMMARY)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_SummaryLoader(config))
    config.addinivalue_line(
        "markers",
        f"{_MARKER}(name=None, ignore=(), ignore_hosts=()): replay the test's HTTP traffic from an agentickit-pai "
        "cassette. Record it with --record-mode=once, or again with --record-mode=rewrite.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    config = session.config
    config.stash.get(_WHILE_IMPORTING, ExitStack()).close()
    if any(item.get_closest_marker(_MARKER) for item in session.items) and not config.getoption(
        "--disable-recording", False
    ):
        from .cassettes.hooks import CassetteHooks

        config.pluginmanager.register(CassetteHooks(_MARKER, config.getoption("--record-mode", None) or "none"))


def _will_replay(args: list[str]) -> bool:
    words = [word for argument in args for word in argument.split("=", 1)]
    modes = [after for word, after in pairwise(words) if word == "--record-mode"]
    return "--disable-recording" not in words and modes[-1:] not in (["all"], ["rewrite"])


def _test_roots(config: pytest.Config) -> list[Path]:
    """Where pytest is about to look for tests."""
    here = config.invocation_params.dir
    arguments: list[str] = config.known_args_namespace.file_or_dir or []
    # The value of an option that is not yet known passes for a path, and may be too long to be one.
    named = [path for argument in arguments if os.path.exists(path := here / argument.partition("::")[0])]  # noqa: PTH110
    patterns: list[str] = config.getini("testpaths") if here == config.rootpath else []
    usual = [here / path for pattern in patterns for path in glob(pattern, root_dir=here, recursive=True)]  # noqa: PTH207
    return named or usual or [here]
