"""A real PostgreSQL of the tests' own, and a real PgBouncer before it, on Unix sockets."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from .serving import until

# Taking the server's connections in turn gives each transaction another one.
_PGBOUNCER = """
[databases]
* = host={folder}
[pgbouncer]
unix_socket_dir = {folder}
listen_port = 6432
auth_type = trust
auth_file = {folder}/users
logfile = {folder}/pgbouncer.log
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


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

    @contextmanager
    def pgbouncer(self):
        """It pools by transaction, on port 6432 beside the server's own socket."""
        folder = Path(self.folder)
        (folder / "users").write_text('"postgres" ""')
        (folder / "pgbouncer.ini").write_text(_PGBOUNCER.format(folder=folder))
        with subprocess.Popen([_find("pgbouncer"), "--quiet", "pgbouncer.ini"], user=self._user, cwd=folder) as pooler:
            try:
                until((folder / ".s.PGSQL.6432").exists)
                yield
            finally:
                pooler.kill()
                (folder / ".s.PGSQL.6432").unlink(missing_ok=True)

    def _run(self, program: str, *arguments: str):
        command = [_find(program), *arguments, "-D", f"{self.folder}/data"]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


def _find(program):
    # Debian keeps servers off the PATH.
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])
    found = shutil.which(program, path=path)
    assert found, f"{program} is not installed. `scripts/test --all` installs it."
    return found


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()
