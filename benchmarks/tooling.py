"""What a developer waits for: a test's turns, a cassette's replay, each command, and the import."""

import asyncio
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from xml.etree import ElementTree

from .client import post
from .cost import report
from .interfaces import write_skills
from .processes import SERVERS, Server, serving, variables_for

_ROUNDS = 3
_COMMAND = str(Path(sys.executable).with_name("agentickit-pai"))
_TASK = """
from agentickit_pai import create_pilot_handler
from agentickit_pai.testing import Page

def open_page(model):
    return Page(create_pilot_handler(model=model))

def task_answer(page):
    assert page.send("say 5 0").text
"""


async def testing(provider: Server) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(SERVERS / "turns.py", f"{folder}/test_turns.py")

        def seconds(*options: str) -> dict[str, float]:
            pytest = [sys.executable, "-m", "pytest", "--junitxml=times.xml", *options]
            _seconds_of(pytest, folder, variables_for(provider))
            cases = ElementTree.parse(Path(folder, "times.xml")).iter("testcase")
            return {case.attrib["name"]: float(case.attrib["time"]) for case in cases}

        seconds("--record-mode=once")
        rounds = [(seconds("--disable-recording"), seconds()) for _ in range(_ROUNDS)]
    for turns in (2, 60):
        page, plain = f"test_page[{turns}]", f"test_plain_client[{turns}]"
        times = [(live[page], live[plain], replayed[page]) for live, replayed in rounds]
        with_page, without, replay = (statistics.median(each) * 1000 for each in zip(*times, strict=True))
        report(f"testing: {turns} turns, ms", {"Page": with_page, "a plain client": without})
        report(f"testing: {turns} turns, ms", {"replayed": replay, "on the provider": with_page})


async def commands(provider: Server) -> None:
    with tempfile.TemporaryDirectory() as folder:
        chats = f"sqlite:///{folder}/chats.db"
        with serving("ours", provider, CHATS=chats) as server:
            message = b'{"id": "q", "role": "user", "parts": [{"type": "text", "text": "say 5 0"}]}'
            (await post(server.port, b'{"id": "chat", "messages": [%b]}' % message)).expect_words(5)
        few, many = (str(write_skills(Path(folder, str(count)), count)) for count in (2, 200))
        (task := Path(folder, "tasks.py")).write_text(_TASK)
        programs = {
            "import": [sys.executable, "-c", "from agentickit_pai import create_pilot_handler"],
            "--help": [_COMMAND, "--help"],
            "init": [_COMMAND, "init"],
            "check, 2 skills": [_COMMAND, "check", "--pilot", few],
            "check, 200 skills": [_COMMAND, "check", "--pilot", many],
            "prompt, 2 skills": [_COMMAND, "prompt", "--pilot", few, "routine 1"],
            "prompt, 200 skills": [_COMMAND, "prompt", "--pilot", many, "routine 1"],
            "tools": [_COMMAND, "tools", "ours:pilot"],
            "eval, one task": [_COMMAND, "eval", str(task), "--model", "openai/synthetic"],
            "chats list": [_COMMAND, "chats", "list"],
            "chats show": [_COMMAND, "chats", "show", "--user", "ada", "chat"],
            "chats export": [_COMMAND, "chats", "export", "--user", "ada", "chat"],
        }
        variables = variables_for(provider) | {"AGENTICKIT_CHATS": chats, "PYTHONPATH": str(SERVERS)}
        peer = [sys.executable, "-c", "import pydantic_ai.ui.vercel_ai"]
        for title, program in programs.items():
            ours, stock = [await asyncio.to_thread(_median_ms, each, variables) for each in (program, peer)]
            report(f"commands: {title}, ms", {"ours": ours, "importing the adapter": stock})
        ours = statistics.median(_ms_until_serving(folder, variables) for _ in range(_ROUNDS))
        report("commands: serve, ms", {"ours": ours, "importing the adapter": _median_ms(peer, variables)})


def _ms_until_serving(folder: str, variables: dict[str, str]) -> float:
    start, program = perf_counter(), [_COMMAND, "serve", "--port", "0", "--model", "openai/synthetic"]
    with subprocess.Popen(program, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE) as server:
        if not (server.stdout and server.stdout.readline().startswith(b"Serving")):
            raise SystemExit("serve did not start.")
        elapsed = perf_counter() - start
        server.terminate()
    return elapsed * 1000


def _median_ms(program: Sequence[str], variables: dict[str, str]) -> float:
    def in_a_new_folder() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return _seconds_of(program, folder, variables)

    return statistics.median(in_a_new_folder() for _ in range(_ROUNDS)) * 1000


def _seconds_of(program: Sequence[str], folder: str, variables: dict[str, str]) -> float:
    start = perf_counter()
    done = subprocess.run(program, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(program)} failed:\n{done.stdout}{done.stderr}")
    return perf_counter() - start
