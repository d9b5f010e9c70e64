"""What the rest runs on: threads, processes, Redis, ASGI routing, and how long each waits."""
