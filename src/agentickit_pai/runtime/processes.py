"""Processes for work that could crash, or take all the time or memory that there is, and must cost nothing else."""

import os
import subprocess
import sys
from pathlib import Path

_MEMORY_BYTES = 1024**3


def run_program(path: str | Path, *arguments: str, data: bytes, timeout: float) -> subprocess.CompletedProcess[bytes]:
    """The Python file reads `data` from standard input."""
    return subprocess.run(
        [sys.executable, "-P", path, *arguments],
        input=data,
        capture_output=True,
        timeout=timeout,
        # Some hosts add the app's packages to the path after Python has started.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )


def limit_this_process(*, cpu_seconds: int | None = None) -> None:
    """Only Linux enforces all of these. Elsewhere, the timeout of `run_program` is the limit."""
    if sys.platform != "linux":
        return
    import resource

    limits = {resource.RLIMIT_DATA: _MEMORY_BYTES, resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: cpu_seconds}
    for kind, most in limits.items():
        inherited, _ = resource.getrlimit(kind)
        if most is not None and (inherited == resource.RLIM_INFINITY or most < inherited):
            resource.setrlimit(kind, (most, most))
