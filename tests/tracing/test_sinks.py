import asyncio
import os
import re
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.serving import until

from .chat import Chat, call, handler_for, post, user

HI = {"messages": [user("Hi")]}
FILE_LINE = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]{12}\+00:00 [0-9a-f]{16} (in   |out  |step |done |error) \S.*")
ROOT = Path(__file__).parents[2]


def log_of(folder):
    return "".join(path.read_text() for path in sorted(folder.iterdir()))


def start(script, *arguments):
    preamble = "import os, sys, threading; from tests.tracing.chat import *\n"
    command = [sys.executable, "-W", "error", "-c", preamble + script, *arguments]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_debug_prints_aligned_lines_that_name_their_request(capsys):
    app = handler_for("Hello.", debug=True)

    async def overlap():
        return await asyncio.gather(*(post(app, {"messages": [user(name)]}) for name in ("Ada", "Bo")))

    ada, bo = asyncio.run(overlap())
    lines = capsys.readouterr().out.splitlines()
    for reply, name in ((ada, "Ada"), (bo, "Bo")):
        own = [line for line in lines if line[13:19] == reply.request_id[:6]]
        assert [line[20:26] for line in own] == ["in    ", "out   ", "step  ", "done  "]
        assert own[0][26:] == f'user "{name}"'
    assert len(lines) == 8


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_debug_is_coloured_on_a_terminal(capsys, monkeypatch, no_color, is_coloured):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    app = handler_for("Hello.", debug=True)
    Chat(app).say("Hi")
    assert ("\x1b[" in capsys.readouterr().out) == is_coloured


def test_debug_prints_a_stack_once_and_folds_the_libraries_that_the_file_keeps(capsys, caplog, tmp_path):
    app = handler_for(RuntimeError("disk on fire"), debug=True, log=tmp_path)
    Chat(app).say("Hi")
    printed = capsys.readouterr().out
    assert printed.count("| RuntimeError: disk on fire") == 1
    assert "in stream" in printed
    assert "site-packages" not in printed
    assert "site-packages" in log_of(tmp_path)
    assert caplog.text == ""


def test_nobodys_text_can_forge_a_line_or_move_the_cursor(capsys, tmp_path):
    text = "a\nFORGED\rFORGED\u2028FORGED\x85FORGED \x1b[2J \x9b2J \x08 \u202e \ud83d"
    app = handler_for(call(text[:-1]), call("add_todo", text=text[:-1]), RuntimeError(text), debug=True, log=tmp_path)
    chat = Chat(app, id=text, context={text: {"value": 1}})
    chat.say(text)
    chat.answer(state="output-error", errorText=text)
    for output in (capsys.readouterr().out, log_of(tmp_path)):
        assert all(line.isprintable() and not line.startswith("FORGED") for line in output.split("\n"))
        assert "RuntimeError: a" in output
    assert all(FILE_LINE.fullmatch(line) or line[21:23] == "| " for line in log_of(tmp_path).splitlines())


def test_the_log_goes_to_a_private_file_in_debug_and_prints_nothing(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = handler_for("こんにちは", log=True)
    monkeypatch.chdir("/")
    reply = Chat(app).say("Hi")
    (file,) = (tmp_path / "debug").iterdir()
    assert f'{reply.request_id} out   text "こんにちは"' in file.read_text(encoding="utf-8")
    assert file.stat().st_mode & 0o077 == 0
    assert capsys.readouterr() == ("", "")


def test_the_file_rolls_over_at_midnight(tmp_path, monkeypatch):
    app = handler_for("Hello.", log=tmp_path)
    for moment in (datetime(2030, 1, 1, 23, 59, 59, tzinfo=UTC), datetime(2030, 1, 2, tzinfo=UTC)):
        monkeypatch.setattr(time, "time_ns", lambda moment=moment: int(moment.timestamp()) * 10**9)
        Chat(app).say("Hi")
    lines = {path.name: len(path.read_text().splitlines()) for path in tmp_path.iterdir()}
    assert lines == {"agentickit-2030-01-01.log": 4, "agentickit-2030-01-02.log": 4}


def test_forked_workers_share_a_file_and_lose_nothing_when_they_exit(tmp_path):
    script = """
import warnings
app = handler_for("x" * 5000, log=sys.argv[1])
Chat(app).say("before the fork")
warnings.simplefilter("ignore", DeprecationWarning)  # The point here is to fork while a thread runs.
is_parent = all(os.fork() for _ in range(2))
for _ in range(30):
    Chat(app).say("after the fork")
if is_parent:
    os.wait(), os.wait()
"""
    assert start(script, tmp_path).communicate(timeout=120) == ("", "")
    lines = log_of(tmp_path).splitlines()
    assert len(lines) == 4 * (1 + 3 * 30)
    assert all(map(FILE_LINE.fullmatch, lines))


def test_a_log_folder_that_cannot_be_made_fails_at_creation(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(ValueError, match=r"`log` cannot use the folder .*taken: File exists"):
        handler_for("Hi.", log=tmp_path / "taken")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is always full")
def test_a_full_disk_fails_no_reply_and_the_log_resumes(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 0)
    file = tmp_path / "agentickit-1970-01-01.log"
    file.symlink_to("/dev/full")
    app = handler_for("Hello.", log=tmp_path)
    assert "Hello." in Chat(app).say("Hi").text
    assert caplog.text.count("No space left on device") == 1
    file.unlink()
    tmp_path.rmdir()
    Chat(app).say("Hi")
    assert len(file.read_text().splitlines()) == 4


@pytest.mark.parametrize(("error", "is_async"), [(RuntimeError, False), (RuntimeError, True), (SystemExit, False)])
def test_a_sink_that_raises_fails_no_reply_spoils_no_other_sink_and_is_reported_once(tmp_path, caplog, error, is_async):
    kinds = []

    def sink(event):
        kinds.append(event["kind"])
        event.clear()
        raise error("broken sink")

    async def async_sink(event):
        sink(event)

    app = handler_for("Hello.", on_log_event=async_sink if is_async else sink, log=tmp_path)

    assert "Hello." in asyncio.run(post(app, HI)).text
    assert kinds == ["in", "out", "step", "done"]
    assert len(log_of(tmp_path).splitlines()) == 4
    assert [record.message for record in caplog.records] == ["`on_log_event` failed, and its event is lost."]


def test_a_stuck_sink_holds_up_no_reply_and_its_queue_is_bounded(tmp_path, caplog):
    released, seen = threading.Event(), []
    app = handler_for("Hello.", on_log_event=lambda event: released.wait() and seen.append(event), log=tmp_path)
    calls = [{"type": "tool-add_todo", "toolCallId": f"c{n}", "state": "output-available"} for n in range(46)]
    try:
        for _ in range(50):
            reply = asyncio.run(post(app, {"messages": [user("Hi"), {"role": "assistant", "parts": calls}]}))
            assert "Hello." in reply.text
    finally:
        released.set()
    until(lambda: len(seen) >= 2000 and len(log_of(tmp_path).splitlines()) >= 2500)
    assert (len(seen), len(log_of(tmp_path).splitlines())) == (2000, 2500)
    assert "`on_log_event` cannot keep up, so 500 events were dropped." in caplog.text


def test_a_stuck_sink_does_not_keep_the_process_alive():
    process = start('print(Chat(handler_for("Hi.", on_log_event=lambda _: threading.Event().wait())).say("Hi").status)')
    assert process.communicate(timeout=120) == ("200\n", "")


def test_an_async_sink_runs_in_order_on_the_apps_loop_and_holds_up_no_reply():
    async def serve():
        replied, seen = asyncio.Event(), asyncio.Queue()

        async def sink(event):
            await replied.wait()
            seen.put_nowait((event["kind"], asyncio.get_running_loop()))

        await post(handler_for("Hello.", on_log_event=sink), HI)
        replied.set()
        kinds, loops = zip(*[await seen.get() for _ in range(4)], strict=True)
        assert kinds == ("in", "out", "step", "done")
        assert set(loops) == {asyncio.get_running_loop()}

    asyncio.run(asyncio.wait_for(serve(), 30))


def test_an_async_sink_gets_what_was_waiting_when_the_loop_closed(events):
    closed = threading.Event()

    async def keep(event):
        events(event)

    reply = Chat(handler_for("Hello.", on_log_event=lambda event: closed.wait() and keep(event))).say("Hi")
    closed.set()
    assert len(events.of(reply)) == 4
