"""`serve` runs the endpoint alone."""

import ipaddress
import socket
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click
from starlette.types import ASGIApp, Receive, Scope, Send

from .errors import in_one_line
from .skills_folder import FOLDER


@click.command()
@click.option("--model", metavar="NAME", help="Such as anthropic/claude-haiku-4-5.  [default: by the first key found]")
@click.option("--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--system", help="The server's own prompt, which comes before the skills.")
@click.option("--pilot", type=FOLDER, metavar="FOLDER", help="The skills folder.  [default: .pilot, if there is one]")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="The origin of a page that may call it, such as http://localhost:5173. Repeat for more.",
)
@click.option("--chats", metavar="URL", help="Keep the chats of one local user, such as in sqlite:///chats.db.")
@click.option("--debug", is_flag=True, help="Print each request's events, and apply edits to skills without a restart.")
def serve(
    model: str | None,
    port: int,
    host: str,
    system: str | None,
    pilot: Path | None,
    origins: tuple[str, ...],
    chats: str | None,
    debug: bool,
) -> None:
    """Run the endpoint alone, with no Python app.

    It has no sign-in: whoever can reach the address spends your model key. Keep it on this machine, or behind a proxy
    that checks who is calling.
    """
    import uvicorn

    from ..handler import create_pilot_handler

    with in_one_line(ValueError, TypeError, ImportError):
        handler = create_pilot_handler(
            model=model,
            system=system,
            pilot=pilot,
            allowed_origins=origins,
            chats=chats,
            user=lambda _: "local",
            debug=debug,
        )
    # Listening first means that the printed address is real, and already takes connections.
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        bound, port, *_ = listener.getsockname()
        if not ipaddress.ip_address(bound).is_loopback:
            click.echo("Warning: there is no sign-in. Whoever can reach this address spends your model key.", err=True)
        click.echo(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/api/pilot (Ctrl+C stops it)")
        app = _checking_host(handler, {host.lower(), *(urlsplit(origin).hostname for origin in origins)})
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _checking_host(app: ASGIApp, names: Container[str | None]) -> ASGIApp:
    """Any site can point its own name at this machine, and its page is then of the same origin as the endpoint."""
    from starlette.responses import PlainTextResponse

    refusal = PlainTextResponse("The Host header has an unknown name. Give its origin to --allow-origin.", 400)

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        is_allowed = scope["type"] != "http" or _is_own(dict(scope["headers"]).get(b"host", b""), names)
        await (app if is_allowed else refusal)(scope, receive, send)

    return checked


def _is_own(host: bytes, names: Container[str | None]) -> bool:
    """No site controls where an IP address or a name under `localhost` leads."""
    try:
        name = urlsplit(f"//{host.decode()}").hostname or ""
        return name in names or f".{name}".endswith(".localhost") or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise click.ClickException(f"Cannot listen: {error.strerror}. Choose another --port or --host.") from error
