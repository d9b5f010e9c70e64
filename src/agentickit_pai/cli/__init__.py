"""The `agentickit-pai` command, with a file for each of its commands.

pydantic-ai takes a second or two to import, so a command that needs it imports it only when it runs.
"""

import io
import sys

import click

from . import add_skill, chats, check, evaluate, init, prompt, serve, tools

_COMMANDS = [
    init.init,
    add_skill.add_skill,
    check.check,
    prompt.prompt,
    tools.tools,
    evaluate.evaluate,
    serve.serve,
    chats.chats,
]


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agentickit-pai")
def main() -> None:
    """Teach a copilot in Markdown, see what its model is told, measure it, serve it, and read its chats.

    \b
    To begin:
      agentickit-pai init
      agentickit-pai add-skill refund-order
      agentickit-pai prompt "refund order 7"
    """
    # A pipe on Windows takes few scripts, and a skill may be in any.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # pyright: ignore[reportUnknownMemberType]
