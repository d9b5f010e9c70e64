"""Starting the servers under measurement, and reading what they use."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SERVERS = Path(__file__).with_name("servers")


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    @property
    def cpu_ms(self) -> float:
        """It includes that of the server's workers."""
        processes = [self.process, *self.process.children()]
        return sum(times.user + times.system for times in map(psutil.Process.cpu_times, processes)) * 1000

    @property
    def memory_mb(self) -> float:
        return self._status("VmRSS") / 1024

    @property
    def peak_mb(self) -> float:
        return self._status("VmHWM") / 1024

    def _status(self, name: str) -> int:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().partition(f"{name}:")[2].split()[0])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def running(command: Sequence[str], port: int, **environment: str) -> Generator[Server]:
    with subprocess.Popen(command, cwd=SERVERS, env={**os.environ, **environment}, stdout=subprocess.DEVNULL) as child:
        try:
            while not _is_listening(port):
                if child.poll() is not None:
                    raise SystemExit(f"{' '.join(command)} did not start.")
                time.sleep(0.1)
            yield Server(port, psutil.Process(child.pid))
        finally:
            workers = psutil.Process(child.pid).children() if child.poll() is None else []
            child.kill()
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()


@contextmanager
def serving(name: str, provider: Server | None = None, port: int = 0, /, **environment: str) -> Generator[Server]:
    """Serves the `app` of one of `servers/` in a process of its own. A name that ends in `:wsgi` is for gunicorn."""
    port = port or free_port()
    uvicorn = [sys.executable, "-m", "uvicorn", f"{name}:app", "--log-level", "error"]
    uvicorn += ["--timeout-graceful-shutdown", "8", "--port"]
    if provider:
        environment |= variables_for(provider)
    quiet = {"PYDANTIC_AI_NO_BANNER": "1", "PYDANTIC_AI_NO_VERSION_CHECK": "1"}
    if name.endswith(":wsgi"):
        command = [sys.executable, "-m", "gunicorn", name, "--threads=4", "--log-level=error", f"-b127.0.0.1:{port}"]
    else:
        command = [*(["node", "node.mjs"] if name == "node" else uvicorn), str(port)]
    with running(command, port, **quiet, **environment) as server:
        yield server


def variables_for(provider: Server) -> dict[str, str]:
    url = f"http://127.0.0.1:{provider.port}"
    keys = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"), "none")
    return keys | {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url, "GOOGLE_GEMINI_BASE_URL": url}


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
