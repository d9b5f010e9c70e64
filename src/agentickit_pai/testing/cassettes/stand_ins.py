"""Keys for a replay. An app may build its model as it is imported, so they must be there before pytest collects."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path

FORMAT_KEY = "agentickit_pai_cassette"
SECRET = "stand-in-for-a-secret"
HOST = "stand-in.invalid"


@contextmanager
def standing_in(environment: Mapping[str, str]) -> Generator[None]:
    """Sets those that have no value. CI gives a secret that it withholds as an empty one."""
    # A pytest-xdist worker inherits the stand-ins of the process that started it.
    own = {name: value for name, value in os.environ.items() if value != environment.get(name)}
    before = {name: own.get(name) for name in environment if not own.get(name, "").strip()}
    os.environ.update({name: environment[name] for name in before})
    try:
        yield
    finally:
        for name, value in before.items():
            if os.environ.get(name) != environment[name]:
                continue
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def stand_ins_under(roots: Iterable[Path], skipped_folders: Sequence[str]) -> dict[str, str]:
    """What the cassettes near these test files and folders ask for. It reads only the top of each."""
    environment: dict[str, str] = {}
    for root in {root if root.is_dir() else root.parent / "cassettes" for root in roots}:
        for path in _yaml_in_cassette_folders(root, skipped_folders):
            environment |= _asked_for(path)
    return environment


def _yaml_in_cassette_folders(root: Path, skipped: Sequence[str]) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        is_virtual_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        kept = [name for name in folders if not any(fnmatch(name, pattern) for pattern in skipped)]
        folders[:] = [] if is_virtual_environment else sorted(kept)
        if "cassettes" in folder.split(os.sep):  # noqa: PTH206 (a Path for each folder would double the walk's time)
            yield from (Path(folder, name) for name in sorted(files) if name.endswith(".yaml"))


def _asked_for(path: Path) -> Mapping[str, str]:
    # A file that cannot be read is for its own test to report.
    with suppress(OSError, ValueError), path.open(encoding="utf-8-sig") as file:
        top = file.read(1_024)
        if FORMAT_KEY in top:
            from .files import parse

            lines = takewhile(lambda line: not line.startswith("exchanges:"), (top + file.read(8_192)).splitlines())
            return parse("\n".join([*lines, "exchanges: []"])).environment
    return {}
