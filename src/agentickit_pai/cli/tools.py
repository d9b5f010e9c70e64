"""`tools` lists what a handler offers the model."""

import os
import sys

import click

from .errors import in_one_line


@click.command()
@click.argument("target", metavar="MODULE:PILOT")
@click.argument("name", required=False)
@click.option("--route", metavar="PATH", help="The handler's own route.  [default: any that ends in /pilot]")
def tools(target: str, name: str | None, route: str | None) -> None:
    """List the server's tools, which of them ask, and what an API had left out.

    MODULE:PILOT names what create_pilot_handler returned, such as app.main:pilot. With a NAME, prints that tool as the
    model is shown it. Calls no model and no tool.
    """
    import asyncio

    from ..api.listing import Listing
    from ..http.endpoint import PilotHandler

    handler = _import(target)
    if not isinstance(handler, PilotHandler):
        raise click.ClickException(f"{target} is a {type(handler).__name__}, not what create_pilot_handler returns.")
    with in_one_line(ValueError):
        listing = asyncio.run(Listing.of(handler.agent, route))
        click.echo(listing.definition_of(name) if name else "\n".join(listing.lines()))


def _import(target: str) -> object:
    from uvicorn.importer import ImportFromStringError, import_from_string

    sys.path.insert(0, "")
    if "DJANGO_SETTINGS_MODULE" in os.environ:
        import_from_string("django:setup")()
    with in_one_line(ImportFromStringError):
        return import_from_string(target)
