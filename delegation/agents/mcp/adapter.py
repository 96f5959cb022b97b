"""Serving one MCP request, with the official SDK, from inside a synchronous Django view."""

import anyio
from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from mcp.server.mcpserver import MCPServer
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message


def serve(server: MCPServer, request: HttpRequest) -> HttpResponse:
    """Stateless, with JSON replies, so any web process can take any request and none holds a stream open.

    The SDK's own Host and Origin checks are off: the caller makes them, from Django's settings.
    """
    response = HttpResponse()
    del response["Content-Type"]
    unread: list[Message] = [{"type": "http.request", "body": request.body, "more_body": False}]
    scope = {
        "type": "http",
        "method": request.method,
        "scheme": request.scheme,
        "path": request.path,
        "query_string": b"",
        "headers": [
            (name.lower().encode(), value.encode("latin-1", "replace")) for name, value in request.headers.items()
        ],
    }

    async def receive() -> Message:
        if not unread:
            await anyio.sleep_forever()
        return unread.pop()

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.status_code = message["status"]
            for name, value in message.get("headers", ()):
                response[name.decode("latin-1")] = value.decode("latin-1")
        else:
            response.write(message.get("body", b""))

    async def exchange() -> None:
        # A manager runs once, on one event loop, and each request has a loop of its own.
        manager = StreamableHTTPSessionManager(server._lowlevel_server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async_to_sync(exchange)()
    return response
