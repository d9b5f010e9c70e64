"""The manual's deployment on this machine: nginx, round robin, before two workers."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Self

from .processes import Server, free_port, running

_MANUAL = Path(__file__).parents[1] / "docs/guides/going-live.md"
_NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}; proxy_temp_path {folder};
    fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
    {site}
}}
"""


@contextmanager
def nginx(folder: Path, worker_ports: Sequence[int]) -> Generator[Server]:
    """With the manual's own configuration, on this run's ports."""
    port = free_port()
    (site,) = re.findall(r"```nginx\n(.*?)```", _MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("location /api/pilot", "location /")
    site = re.sub(r":800([12])\b", lambda match: f":{worker_ports[int(match[1]) - 1]}", site)
    (folder / "nginx.conf").write_text(_NGINX.format(folder=folder, site=site))
    with running(["nginx", "-e", "stderr", "-c", str(folder / "nginx.conf")], port) as server:
        yield server


def redis(port: int) -> AbstractContextManager[Server]:
    return running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port)


class Restartable:
    """A server that is started again on the same port."""

    def __init__(self, start: Callable[[int], AbstractContextManager[Server]]) -> None:
        self.port = free_port()
        self._start = start
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._server = self._stack.enter_context(self._start(self.port))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def kill_and_start(self) -> None:
        self._stack.close()
        self.__enter__()

    def terminate_and_start(self) -> None:
        self._server.process.terminate()
        self._server.process.wait()
        self.kill_and_start()
