"""These say how long the server's own mechanisms wait. What an app may want to change is in `Limits` instead."""

from dataclasses import dataclass


@dataclass(kw_only=True, slots=True)
class Timings:
    """All are in seconds. Tests shorten them, so that none has to wait for a real lease or timeout."""

    status_hold: float = 10
    """The status line waits this long for the first output, so that an early failure can still be a 502."""
    keep_alive: float = 5
    """A stream that has been silent for this long is sent a comment."""
    unread_response: float = 30
    """Django drops a response without closing it if the page leaves, or a middleware fails, on its way out."""
    longest_stream: float | None = None
    """A stored reply's stream is ended after this long, for a page that follows the run again by itself."""

    blocking_hold: float = 2
    """This is `status_hold` for a view that blocks, which may be in a transaction or have lost its page."""
    wsgi_keep_alive: float = 0.2
    """This is `keep_alive` under WSGI, where the second write after a page has left is the first to fail."""
    only_thread: float = 20
    """This is `longest_stream` on a worker with one thread, which gunicorn kills if a request takes 30 seconds."""

    retry_pauses: tuple[float, ...] = (0.5, 1, 2, 4, *[8] * 6)
    """A model call that failed is made again after these, as far as its count of retries goes."""

    cleanup: float = 5
    """A run that was cancelled has this long to end before it is cancelled again."""
    stop: float = 45
    """A request waits this long for the run in its way to end, which an approved tool can delay."""
    arrival: float = 1
    """A reload or a Stop waits this long for the turn before it to be saved. A slower turn is itself waiting."""
    repeated_approval: float = 10
    """A request that repeats an approval waits this long for the result of the request that spent it."""

    lease: float = 15
    """A run, or a tab's claim on a call, counts as dead once it has not been renewed for this long."""
    lease_renewal: float = 4
    """A run renews its lease this often."""
    lease_check: float = 1
    """A run saves its text this often, and looks for a Stop or a delete from another worker."""
    head_start: float = 3
    """The tab that had the turn last gets this long to claim its next call."""

    store_poll: float = 0.25
    """This is the pause before the store is asked again, about another worker's run or after a failure."""
    store_outage: float = 10
    """A run waits this long for a store that is down, as in a restart, before it fails."""
    late_result: float = 900
    """A tool's result is offered for this long to a store that is down, though its reply has failed."""
    redis_timeout: float = 3
    """A command, or opening a connection, may take this long on a client that we made."""
    run_slot: tuple[float, ...] = (0.05, 0.15, 0.3, 0.5)
    """These are the waits for one of a user's runs to end. A page's next run can arrive before its last has ended."""
