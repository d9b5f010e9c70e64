"""Chooses the model, builds an example's page and serves it."""

import os
import socket
import sqlite3
import subprocess
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click
import uvicorn
from starlette.applications import Starlette
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from agentickit_pai.models.providers import first_model_with_a_key

from . import ollama
from .example import EXAMPLES, Demo, Example
from .replay import Replay, keep_request


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("name", type=click.Choice(["todo", "items", "django"]), default="todo")
@click.option("--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 picks a free one.")
@click.option(
    "--model", metavar="NAME", help="Such as ollama/qwen3.  [default: by a key, else Ollama's, else a replay]"
)
@click.option("--replay", is_flag=True, help="Play scripted replies, even with a key or Ollama.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The folder for its SQLite files.  [default: the example's own]",
)
@click.option("--build/--no-build", default=True, hidden=True)
def main(name: str, port: int, model: str | None, replay: bool, data: Path | None, build: bool) -> None:
    """Serve an example and its copilot, to this machine only. The default is todo."""
    if replay and model is not None:
        raise click.UsageError("Give --model or --replay, and not both.")
    example: Example = import_module(f".{name}", __package__).EXAMPLE
    if model is None and not replay:
        model = _find_model()
    demo = Demo(Replay(example.script) if model is None else model, data or EXAMPLES / name, list(example.script))

    with _listen(port) as listener, suppress(KeyboardInterrupt):
        if build and (EXAMPLES / name / "package.json").exists():
            _build_page(name)
        site = _create_site(example, demo)
        click.echo(f"{demo.notice}\n{example.hint}")
        click.echo(f"Open http://127.0.0.1:{listener.getsockname()[1]} (Ctrl+C stops it)")
        uvicorn.Server(uvicorn.Config(site, log_level="warning")).run([listener])


def _find_model() -> str | None:
    with suppress(ValueError):
        return first_model_with_a_key()
    try:
        return ollama.find_model()
    except LookupError as error:
        click.echo(f"No provider's key is set, and {error}. Either would make the demo live.")
        return None


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise click.ClickException(
            f"Cannot use port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from error


def _build_page(name: str) -> None:
    click.echo("Building the page…")
    for arguments in (
        "install --ignore-scripts --no-save --no-audit --no-fund --loglevel=error",
        "run --silent -w react build",
        f"run --silent -w examples/{name} build -- --config ../demo/vite.config.ts",
    ):
        if subprocess.run(["npm", *arguments.split()], cwd=EXAMPLES.parent, check=False).returncode:
            raise click.ClickException(f"`npm {arguments}` failed.")


def _create_site(example: Example, demo: Demo) -> Starlette:
    try:
        demo.data.mkdir(parents=True, exist_ok=True)
        app = example.create_app(demo)
    except (ValueError, OSError) as error:
        raise click.ClickException(str(error)) from error
    except ImportError as error:
        raise click.ClickException(f"{error} `scripts/install PACKAGE` adds one to .venv.") from error
    except Exception as error:
        # SQLAlchemy and Django each wrap SQLite's error in one of their own.
        if not isinstance(cause := error.__cause__ or error, sqlite3.Error):
            raise
        raise click.ClickException(f"Cannot use {demo.data}: {cause}. Choose another folder with --data.") from error
    if demo.is_replay:
        app = keep_request(app)
    about = JSONResponse({"notice": demo.notice, "isReplay": demo.is_replay, "suggestions": demo.suggestions})
    site = Starlette(routes=[Route("/api/demo", about), Mount("/", app)])
    # Any website can point a name of its own at 127.0.0.1, and would then spend the key.
    site.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return site


main(prog_name="scripts/demo")
