"""One change may fail many tests in the same way. The terminal shows it once, and each test's own report stays whole.

It reads only reports, so it also works in pytest-xdist's first process, which runs no test.
"""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Any

import pytest

from . import MISS_ATTRIBUTE


def record_command(tests: Iterable[str]) -> str:
    return shlex.join(["pytest", "--record-mode=rewrite", *tests])


class Summary:
    def __init__(self) -> None:
        self._groups: list[list[Any]] = []
        self._stats: dict[str, list[Any]] = {}

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_terminal_summary")
    def pytest_before_the_failures(self, terminalreporter: Any) -> Generator[None]:
        stats = terminalreporter.stats
        self._stats = {kind: stats[kind] for kind in ("failed", "error") if kind in stats}
        for kind, reports in self._stats.items():
            groups = _groups_in(reports)
            for group in groups:
                group[0].longrepr = _described([getattr(report, MISS_ATTRIBUTE) for report in group])
            repeats = {id(report) for group in groups for report in group[1:]}
            stats[kind] = [report for report in reports if id(report) not in repeats]
            self._groups += groups
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """pytest calls this after it has shown the failures, and before it lists and counts them."""
        terminalreporter.stats.update(self._stats)
        for report in (report for group in self._groups for report in group):
            report.longrepr = getattr(report, MISS_ATTRIBUTE)["problem"].partition("\n")[0].removesuffix(":")


def _groups_in(reports: Iterable[Any]) -> list[list[Any]]:
    groups: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    for report in reports:
        if miss := getattr(report, MISS_ATTRIBUTE, None):
            groups[_cause_of(miss["problem"])].append(report)
    return [sorted(group, key=lambda report: report.nodeid) for group in groups.values() if len(group) > 1]


def _cause_of(problem: str) -> tuple[str, ...]:
    """Tests differ in what stands around a change, and in which request first shows it."""
    _, _, difference = problem.partition("\n@@\n")
    changes = [line[0] + line[1:].strip() for line in difference.split("\n") if line.startswith(("+", "-"))]
    return tuple(changes or [problem])


def _described(misses: list[dict[str, str]]) -> str:
    tests = [miss["test"] for miss in misses]
    listed = "".join(f"  {test}\n" for test in tests)
    return (
        f"{misses[0]['problem']}\n\nThese {len(tests)} tests fail in the same way:\n{listed}\n"
        f"To record them: {record_command(tests)}"
    )
