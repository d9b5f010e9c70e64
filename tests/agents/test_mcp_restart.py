"""An MCP server dies while another run keeps the connection to it in use."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from fastmcp import Client
from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset

from tests.support.providers import Answer, Call
from tests.support.serving import until
from tests.support.wire import leaving, post, text_of, user

SERVER = str(Path(__file__).with_name("restarting_mcp_server.py"))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("transport", ["stdio", "http", "http with sessions"])
@pytest.mark.full
def test_the_next_request_connects_again(transport, provider, endpoint):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def start():
        if transport != "stdio":
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, SERVER, str(port)])).kill)
            until(lambda: is_listening(port), 60)

    def process_id():
        provider.will(Call("process_id"), "Done.")
        assert post(url).status_code == 200
        return int(provider.last["messages"][-1]["content"])

    def begin_a_long_run():
        provider.will(Answer("Still", " going", stall_at=2))
        stack.enter_context(leaving(url, messages=[user("Take your time")]))
        until(lambda: not provider.answers, 60)

    address = f"http://127.0.0.1:{port}/mcp"
    target = StdioTransport(sys.executable, [SERVER], keep_alive=False) if transport == "stdio" else address
    toolset = MCPToolset(Client(target, init_timeout=60, mode="legacy" if "sessions" in transport else "auto"))
    url = endpoint(agent=Agent(toolsets=[toolset]))
    with ExitStack() as stack:
        start()
        begin_a_long_run()
        first = process_id()
        assert process_id() == first

        os.kill(first, signal.SIGKILL)
        until(lambda: is_gone(first))
        if transport != "stdio":
            provider.will(Call("process_id"), "It is down.")
            assert text_of(post(url)) == "It is down."
        start()

        begin_a_long_run()
        assert first != process_id() == process_id()
    until(lambda: not (toolset.is_running or toolset.client.is_connected()))
