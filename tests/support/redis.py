"""A real Redis of a test's own, on a Unix socket."""

import asyncio
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest
import redis
import redis.asyncio

from .serving import until
from .wire import send


class RedisServer:
    def __init__(self, folder):
        self.path = f"{folder}/socket"
        self.url = f"unix://{self.path}"
        self._process = None

    def start(self):
        command = ["redis-server", "--port", "0", "--unixsocket", self.path, "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        until(self._is_up)

    def stop(self):
        """It loses its data."""
        self._process.kill()
        self._process.wait()

    @contextmanager
    def stalled(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def command(self, *words):
        with redis.Redis.from_url(self.url, decode_responses=True) as client:
            return client.execute_command(*words)

    def _is_up(self):
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self.path) == 0


@pytest.fixture
def redis_server(tmp_path_factory, host, monkeypatch):
    """For handlers on `host`. A client lives as long as its process, so the clients are closed here."""
    clients, loops, make = [], [], redis.asyncio.Redis.__init__
    monkeypatch.setattr(redis.asyncio.Redis, "__init__", lambda self, **k: clients.append(self) or make(self, **k))

    async def find_loop(scope, receive, send):
        loops.append(asyncio.get_running_loop())
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    send(host(find_loop))
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    server.start()
    try:
        yield server
        until(lambda: not _background(loops[0]))
    finally:
        for client in clients:
            asyncio.run_coroutine_threadsafe(client.aclose(), loops[0]).result()
        server.stop()


def _background(loop):
    # The task that closes an async generator has no name.
    names = (getattr(task.get_coro(), "__qualname__", "") for task in asyncio.all_tasks(loop))
    return [name for name in names if name.startswith(("Relay.", "Redis"))]
