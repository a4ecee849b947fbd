"""A web server for one user: on loopback, behind the token in its address, and closed to other sites.

It knows nothing of what it serves. The token is the first part of every path, so a page's relative links
carry it. A cookie would also be sent to every other port of this machine. What the page shows in a frame
is under a second token, which opens nothing else, so that a frame never knows the first.
"""

import mimetypes
import os
import secrets
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import TypeVar

import uvicorn
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bootstrap.errors import BootstrapError

Body = TypeVar("Body")

LOOPBACK = "127.0.0.1"
ASSETS = Path(__file__).parent / "assets"
REPORT_STYLE = Path(__file__).parents[1] / "report" / "assets" / "report.css"
LARGEST_REQUEST = 1_000_000  # bytes
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """Runs in a thread. At its `address` is the page; beside it are assets/, report.css, quit and the routes.

    The action `frames` tells the page where the `framed` routes are.
    """

    def __init__(
        self, page: Path, routes: Sequence[BaseRoute], framed: Sequence[BaseRoute], listener: socket.socket
    ) -> None:
        port = listener.getsockname()[1]
        token, frame_token = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/{token}/"
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text
        own = [
            Route("/", lambda _: FileResponse(page)),
            Route("/report.css", lambda _: FileResponse(REPORT_STYLE)),
            Mount("/assets", StaticFiles(directory=ASSETS)),
            action("/quit", dict, lambda _: self.stop()),
            action("/frames", dict, lambda _: f"/{frame_token}/"),
        ]
        mounts = [Mount(f"/{token}", routes=[*own, *routes]), Mount(f"/{frame_token}", routes=framed)]
        app = _Guard(Starlette(routes=mounts), port, [token, frame_token])
        config = uvicorn.Config(
            app, lifespan="off", ws="none", proxy_headers=False, log_config=None, log_level="error"
        )
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Requests that are under way are still answered."""
        self._server.should_exit = True

    def wait(self) -> None:
        """Until the page or another thread stops the server."""
        while self._thread.is_alive():
            self._thread.join(0.5)  # on Windows, Ctrl-C does not end a wait that has no limit


@contextmanager
def serve(
    page: Path, routes: Sequence[BaseRoute], port: int = 0, framed: Sequence[BaseRoute] = ()
) -> Iterator[Server]:
    """Port 0 is any that is free."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise BootstrapError(
            f"Could not listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Name another, or leave --port out to get a free one."
        ) from error
    with listener:
        server = Server(page, routes, framed, listener)
        try:
            yield server
        finally:
            server.stop()
            server.wait()


def action(path: str, shape: type[Body], work: Callable[[Body], object]) -> Route:
    """A route that is posted JSON of this shape, works in a thread, and replies in JSON or with an "error"."""
    adapter = TypeAdapter(shape)

    async def respond(request: Request) -> Response:
        try:
            body = adapter.validate_json(await request.body())
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "its top"
            return JSONResponse({"error": f"The request is wrong at {place}: {fault['msg']}."}, 422)
        try:
            return Response(to_json(await run_in_threadpool(work, body)), media_type="application/json")
        except BootstrapError as error:
            return JSONResponse({"error": str(error)}, 400)

    return Route(path, respond, methods=["POST"])


class _Guard:
    """Refuses strangers, and gives each reply those `HEADERS` that its route did not set."""

    def __init__(self, app: ASGIApp, port: int, tokens: Sequence[str]) -> None:
        self._app, self._tokens = app, [token.encode() for token in tokens]
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own page, on this machine.", 403)
        given = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        if not any(secrets.compare_digest(given, token) for token in self._tokens):
            return PlainTextResponse("Open the whole address that the command printed.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return PlainTextResponse(
                f"A request must state its length, up to {LARGEST_REQUEST:,} bytes.", 413
            )
        return None
