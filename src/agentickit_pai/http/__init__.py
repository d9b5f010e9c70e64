"""The ASGI edge, which WSGI hosts call too: it reads requests, starts runs, and writes their frames or an envelope."""
