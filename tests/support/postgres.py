"""A real PostgreSQL of the tests' own, on a Unix socket."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path


class Postgres:
    def __init__(self, folder: str):
        self.folder = folder
        self.url = f"postgresql://postgres@/postgres?host={folder}"
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.getuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        settings = f"-c listen_addresses= -c unix_socket_directories={self.folder} -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "start", "--log", f"{self.folder}/log", "-o", settings)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def _run(self, program: str, *arguments: str):
        # Debian keeps the server's programs off the PATH.
        path = os.pathsep.join([os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])
        found = shutil.which(program, path=path)
        assert found, "PostgreSQL is not installed. `scripts/test --all` installs it."
        command = [found, *arguments, "-D", f"{self.folder}/data"]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()
