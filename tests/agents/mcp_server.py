"""A real MCP server, on standard input and output."""

from mcp.server import MCPServer

server = MCPServer("arithmetic")


@server.tool()
def multiply(a: int, b: int) -> int:
    return a * b


server.run()
