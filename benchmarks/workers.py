"""Two workers behind nginx, round robin, with the Redis ledger. Halfway through the second run, one is killed."""

import re
import secrets
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import httpx2

from .bodies import state
from .chats import Chat
from .client import each
from .processes import Server, free_port, running, serving

_TURNS = 200
_MANUAL = Path(__file__).parents[1] / "docs/deploying.md"
_NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}; proxy_temp_path {folder};
    fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
    {site}
}}
"""


async def workers(provider: Server) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis, port = free_port(), free_port()
        stack.enter_context(running(["redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--save", ""], redis))
        payments = folder / "payments"
        shared = {"LEDGER": f"redis://127.0.0.1:{redis}", "AGENTICKIT_SECRET": secrets.token_hex(32)}
        pair = [stack.enter_context(serving("worker", provider, PAYMENTS=str(payments), **shared)) for _ in range(2)]
        (folder / "nginx.conf").write_text(_NGINX.format(folder=folder, site=_site(port, pair)))
        stack.enter_context(running(["nginx", "-e", "stderr", "-c", str(folder / "nginx.conf")], port))

        for title, doomed in (("both up", None), ("one killed", pair[0])):
            payments.write_text("")
            chats = await _run(port, doomed)
            runs = Counter(payments.read_text().split())
            print(
                f"workers: {title}: {len(chats)} of {_TURNS} turns complete, in {sum(c.requests for c in chats)} "
                f"requests; {sum(chat.retries > 0 for chat in chats)} chats retried; the approved tool ran in "
                f"{len(runs)} turns, and at most {max(runs.values())} time in each"
            )


def _site(port: int, pair: list[Server]) -> str:
    """The manual's own configuration, on this run's ports."""
    (site,) = re.findall(r"```nginx\n(.*?)```", _MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("location /api/pilot", "location /")
    return re.sub(r":800([12]);", lambda match: f":{pair[int(match[1]) - 1].port};", site)


async def _run(port: int, doomed: Server | None) -> list[Chat]:
    async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:

        async def turn(number: int) -> Chat:
            if doomed and number == _TURNS // 2:
                doomed.process.kill()
            chat = Chat(client, f"chat-{number}")
            await chat.say("call tool_0 pay tool_1", state(number))
            return chat

        return await each(range(_TURNS), turn, at_once=20)
