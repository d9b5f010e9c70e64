"""Keys for a replay. An app may build its model as it is imported, so they must be there before pytest collects."""

import os
from collections.abc import Generator, Mapping
from contextlib import contextmanager

SECRET = "stand-in-for-a-secret"
HOST = "stand-in.invalid"


@contextmanager
def with_stand_ins(environment: Mapping[str, str]) -> Generator[None]:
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
