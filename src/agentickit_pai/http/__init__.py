"""The ASGI edge: it reads requests, starts runs, and writes their frames or an envelope."""
