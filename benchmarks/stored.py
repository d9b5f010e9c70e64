"""What it costs to keep chats on the server, in SQLite."""

import base64
import json
import random
import statistics
import tempfile
from contextlib import ExitStack
from time import perf_counter

import httpx2

from agentickit_pai import create_pilot_handler

from .bodies import Json, exchange, question, state, tools
from .client import post
from .cost import PEERS, report
from .processes import Server, serving

_TURNS, _MEASURED, _WORDS = 60, 20, 36
_OTHER_CHATS = 10_000


async def long_chat(provider: Server) -> None:
    """The last requests of a chat that began with a picture. Ours is sent the newest message, a peer all."""
    picture = base64.b64encode(b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(1_000_000)).decode()
    page = {"id": "chat", "trigger": "submit-message", "tools": tools(120), "context": state(0)}
    messages: list[Json] = []
    cpu = dict.fromkeys(PEERS, 0.0)
    uploads: dict[str, list[int]] = {peer: [] for peer in PEERS}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        chats = f"sqlite:///{folder}/chats.db"
        servers = {peer: stack.enter_context(serving(peer, provider, CHATS=chats)) for peer in PEERS}
        for turn in range(_TURNS):
            messages.append({**question(f"say {_WORDS} 0"), "id": f"q{turn}"})
            if turn == 0:
                file = {"type": "file", "mediaType": "image/png", "url": f"data:image/png;base64,{picture}"}
                messages[0]["parts"].append(file)
            for peer, server in servers.items():
                body = json.dumps({**page, "messages": messages[-1:] if peer == "ours" else messages}).encode()
                before = server.cpu_ms
                (await post(server.port, body)).expect_words(_WORDS)
                cpu[peer] += (server.cpu_ms - before) / _MEASURED if turn >= _TURNS - _MEASURED else 0
                uploads[peer].append(len(body))
            text = {"type": "text", "text": " word" * _WORDS, "state": "done"}
            messages.append({"id": f"a{turn}", "role": "assistant", "parts": [text]})
    report("stored: CPU a request, ms", cpu)
    for turn in (2, _TURNS):
        report(f"stored: upload at turn {turn}, kB", {peer: sizes[turn - 1] / 1000 for peer, sizes in uploads.items()})


async def listing(provider: Server) -> None:
    """A user's 50 chats, alone in their database and beside those of other users."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        servers: dict[str, Server] = {}
        for name, others in ((f"beside {_OTHER_CHATS:,}", _OTHER_CHATS), ("alone", 0)):
            chats = f"sqlite:///{folder}/{others}.db"
            pilot = create_pilot_handler(model="ollama/unused", chats=chats, user=str, load_pilot_protocol=False)
            for number, user in enumerate([*["ada"] * 50, *(f"user {each // 10}" for each in range(others))]):
                await pilot.import_chat(user, exchange(number), chat_id=f"chat {number}")
            servers[name] = stack.enter_context(serving("ours", provider, CHATS=chats))
        waits: dict[str, list[float]] = {name: [] for name in servers}
        async with httpx2.AsyncClient() as client:
            for round_ in range(400):
                for name, server in list(servers.items())[:: 1 if round_ % 2 else -1]:
                    start = perf_counter()
                    response = await client.post(f"http://127.0.0.1:{server.port}", json={"op": "list"})
                    waits[name].append((perf_counter() - start) * 1000)
                    if len(response.json()["chats"]) != 50:
                        raise SystemExit(f"The list was not whole: {response.text[:400]}")
    report("list: wait, ms", {name: statistics.median(times) for name, times in waits.items()})
