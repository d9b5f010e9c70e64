"""The server of `manage.py runserver`, on a thread of the test's process."""

import threading
from contextlib import contextmanager

from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler


class _Server(ThreadedWSGIServer):
    def _close_connections(self):
        """It would need Django's settings, and would hide what a request left open."""


class _Handler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_wsgi(app):
    """Yields the endpoint's URL."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.set_app(app)
        (thread := threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/api/pilot"
        finally:
            server.shutdown()
            thread.join()
