"""The hooks that put a marked test inside its cassette. They are registered only in a run that has such a test."""

import hashlib
import logging
import os
import re
import warnings
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

import pytest

from . import MISS_ATTRIBUTE, MODES
from .assertions import expected_texts
from .open_cassette import OpenCassette
from .stand_ins import with_stand_ins
from .summary import record_command

_LONGEST_NAME = 200
_USAGE = 'It takes a file name, ignore=["a regular expression"] and ignore_hosts=["a host"], all optional.'


class CassetteHooks:
    def __init__(self, marker: str, mode: str) -> None:
        self._marker = marker
        self._mode = mode
        self._test: _MarkedTest | None = None
        if find_spec("vcr"):
            # vcrpy keeps each client's methods as it first finds them, so it must look before a test patches one.
            import_module("vcr.patch")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None]:
        marker = item.get_closest_marker(self._marker)
        self._test = marker and _MarkedTest(item, marker, self._mode)
        if self._test is None:
            return (yield)
        with self._test.phase():
            yield
            self._test.start()
            return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> None:
        # A wider fixture runs in whichever test comes first, so its traffic belongs in no test's cassette.
        if self._test and self._test.cassette and request.scope == "function":
            self._test.start()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None]:
        if self._test is None:
            return (yield)
        with self._test.phase(check_the_end=True):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        # unittest's failures, and those of subtests, reach a report without being raised.
        if self._test and not report.passed:
            self._test.has_passed = False
        if report.failed and call.excinfo and (miss := getattr(call.excinfo.value, MISS_ATTRIBUTE, None)):
            setattr(report, MISS_ATTRIBUTE, miss)
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None]:
        test, self._test = self._test, None
        if test is None:
            return (yield)
        with test.ending():
            return (yield)

    def pytest_unconfigure(self) -> None:
        # Ctrl-C skips the teardown.
        if self._test:
            self._test.stand_ins.close()


class _MarkedTest:
    def __init__(self, item: pytest.Item, marker: pytest.Mark, mode: str) -> None:
        self._item = item
        self._is_started = False
        self._is_reported = False
        self._fault: str | None = None
        self.has_passed = True
        self.cassette: OpenCassette | None = None
        self.stand_ins = ExitStack()
        # A fault waits until after pytest has had its chance to skip the test.
        try:
            if mode not in MODES:
                raise ValueError(f"--record-mode={mode} is another plugin's. A cassette takes {', '.join(MODES)}.")
            self._path, options = _read_marker(item, marker)
        except ValueError as error:
            self._fault = str(error)
            return
        try:
            self.cassette = OpenCassette(self._path, mode, **options)
        except (OSError, ValueError) as error:
            self._fault = self._with_command(f"The cassette cannot be read. {error}")
        else:
            self.stand_ins.enter_context(with_stand_ins(self.cassette.recorded.environment))

    def start(self) -> None:
        if self.cassette is None:
            _fail(self._fault or "")
        if not self._is_started:
            from ...models.compat.ollama import OLLAMA_WINDOWS
            from .api_documents import fetching_documents_again
            from .interception import intercept

            self._is_started = True
            stack = ExitStack()
            stack.enter_context(intercept(self.cassette))
            stack.enter_context(self.cassette.watch())
            stack.enter_context(fetching_documents_again())
            # A window that one test had learned would change the requests of the next.
            stack.enter_context(
                mock.patch.multiple(OLLAMA_WINDOWS, of=mock.Mock(return_value=None), learn=mock.AsyncMock())
            )
            # After a miss the endpoint logs a provider's failure, with a stack that would hide the difference.
            log = logging.getLogger("agentickit_pai")
            log.addFilter(self._is_before_a_miss)
            stack.callback(log.removeFilter, self._is_before_a_miss)
            self._item.addfinalizer(stack.close)

    def _is_before_a_miss(self, _: logging.LogRecord) -> bool:
        return not (self.cassette and self.cassette.problem)

    @contextmanager
    def phase(self, *, check_the_end: bool = False) -> Generator[None]:
        """A request that missed is the cause of whatever follows, and fails a test that caught the error, too."""
        try:
            yield
        except (Exception, pytest.fail.Exception) as error:
            if self._fault:
                _fail(self._fault)
            self._report()
            for note in self.cassette.notes if self.cassette else ():
                error.add_note(note)
            raise
        if self.cassette and check_the_end and self.has_passed:
            test = getattr(self._item, "function", None)
            self.cassette.check_the_end(expected_texts(test) if self.cassette.may_record else ())
        self._report()

    @contextmanager
    def ending(self) -> Generator[None]:
        if self.cassette is None:
            yield
            return
        self.cassette.in_teardown = True
        # With --setup-only, the body has not run.
        self.has_passed &= not self._item.config.getoption("setuponly", False)
        with self.stand_ins, self.phase(check_the_end=True):
            yield
        if self.has_passed:
            self.cassette.save()
        if warning := self.cassette.warning:
            _warn(self._item, warning)

    def _report(self) -> None:
        if self.cassette and self.cassette.problem and not self._is_reported:
            self._is_reported = True
            problem = self.cassette.problem
            message = self._with_command("\n\n".join([problem, *self.cassette.notes]))
            _fail(message, {"problem": problem, "test": self._argument})

    @property
    def _argument(self) -> str:
        """What selects the test on this command line. pytest-xdist may add a group to its node id."""
        nodes = self._item.listchain()
        inside_the_file = [node.name for node in nodes if node is self._item or isinstance(node, pytest.Class)]
        return "::".join([_relative(self._item.path, self._item.config.invocation_params.dir), *inside_the_file])

    def _with_command(self, problem: str) -> str:
        path = _relative(self._path, self._item.config.invocation_params.dir)
        return f"{problem}\n\nCassette: {path}\nTo record it: {record_command([self._argument])}"


def _warn(item: pytest.Item, message: str) -> None:
    """A filter can silence it, but not make it an error: an upgrade must not fail a suite."""
    # pytest shows warnings with the same text and place once, below a list of their tests.
    place = "agentickit-pai", 0
    try:
        warnings.warn_explicit(message, UserWarning, *place)
    except UserWarning as warning:
        recorded = warnings.WarningMessage(warning, UserWarning, *place)
        item.ihook.pytest_warning_recorded.call_historic(
            kwargs={"warning_message": recorded, "when": "runtest", "nodeid": item.nodeid, "location": None}
        )


def _read_marker(item: pytest.Item, marker: pytest.Mark) -> tuple[Path, dict[str, Any]]:
    if not find_spec("vcr"):
        raise ValueError(f'The {marker.name} marker needs vcrpy. Install the extra: "agentickit-pai[testing]".')
    if item.get_closest_marker("vcr"):
        raise ValueError(f"A test can have the vcr marker or the {marker.name} marker, but not both.")
    # A test's marker adds to its module's.
    markers = list(item.iter_markers(marker.name))
    options: dict[str, list[Any]] = {"ignore": [], "ignore_hosts": []}
    for name, value in (pair for each in markers for pair in each.kwargs.items()):
        if name not in options or not isinstance(value, list | tuple):
            raise ValueError(f"The {marker.name} marker cannot take {name}={value!r}. {_USAGE}")
        options[name] += value
    try:
        options["ignore"] = [re.compile(pattern) for pattern in options["ignore"]]
    except (re.error, TypeError) as error:
        raise ValueError(f"The {marker.name} marker's ignore needs regular expressions: {error}.") from None
    if len(marker.args) > 1 or not all(isinstance(name, str | os.PathLike) for name in marker.args):
        raise ValueError(f"The {marker.name} marker cannot take {marker.args!r}. {_USAGE}")
    name = str(marker.args[0]).removesuffix(".yaml") if marker.args else _file_name(item)
    # A name such as "../common" must not need the module's own folder, since git keeps no empty one.
    return Path(os.path.normpath(item.path.parent / "cassettes" / item.path.stem / f"{name}.yaml")), options


def _file_name(item: pytest.Item) -> str:
    name = ".".join(node.name for node in item.listchain() if node is item or isinstance(node, pytest.Class))
    safe = re.sub(r"""[<>?%*:|"'/\\]""", "-", name).encode()[:_LONGEST_NAME].decode(errors="ignore")
    # Two parameters that differ only in what was replaced or cut must not share a file.
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _relative(path: Path, to: Path) -> str:
    return (path.relative_to(to) if path.is_relative_to(to) else path).as_posix()


def _fail(message: str, miss: dict[str, str] | None = None) -> NoReturn:
    failure = pytest.fail.Exception(message, pytrace=False)
    setattr(failure, MISS_ATTRIBUTE, miss)
    raise failure from None
