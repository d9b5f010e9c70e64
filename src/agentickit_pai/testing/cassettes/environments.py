"""The variables that a suite's cassettes need, found before pytest collects its tests."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path

from . import FORMAT_KEY


def environment_under(roots: Iterable[Path], skipped_folders: Sequence[str]) -> dict[str, str]:
    """What the cassettes near these test files and folders ask for. It reads only the top of each."""
    environment: dict[str, str] = {}
    for root in {root if root.is_dir() else root.parent / "cassettes" for root in roots}:
        for path in _yaml_in_cassette_folders(root, skipped_folders):
            environment |= _environment_of(path)
    return environment


def _yaml_in_cassette_folders(root: Path, skipped: Sequence[str]) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        is_virtual_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        kept = [name for name in folders if not any(fnmatch(name, pattern) for pattern in skipped)]
        folders[:] = [] if is_virtual_environment else sorted(kept)
        if "cassettes" in folder.split(os.sep):  # noqa: PTH206 (a Path for each folder would double the walk's time)
            yield from (Path(folder, name) for name in sorted(files) if name.endswith(".yaml"))


def _environment_of(path: Path) -> Mapping[str, str]:
    # A file that cannot be read is for its own test to report.
    with suppress(OSError, ValueError), path.open(encoding="utf-8-sig") as file:
        top = file.read(1_024)
        if FORMAT_KEY in top:
            # A suite with none of our cassettes loads neither YAML nor pydantic.
            from .files import parse

            lines = takewhile(lambda line: not line.startswith("exchanges:"), (top + file.read(8_192)).splitlines())
            return parse("\n".join([*lines, "exchanges: []"])).environment
    return {}
