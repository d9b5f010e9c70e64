"""The rest of the package runs on these: threads, processes, Redis, ASGI routing, and the timings of its waits."""
