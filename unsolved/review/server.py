"""Run the page."""

from __future__ import annotations

import getpass
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from unsolved.pipeline.desk import Desk
from unsolved.records import StaleError, StoppedError, UnsolvedError, UsageError
from unsolved.review import actions, pages, pointing, queueing
from unsolved.review.guard import guard, is_loopback
from unsolved.review.renderer import filled
from unsolved.review.rewriting import Rewriter
from unsolved.settings import Settings


def application(desk: Desk, token: str | None) -> FastAPI:
    """A desk with no reviewer is read-only."""
    app = FastAPI(openapi_url=None)
    app.state.desk, app.state.rewriter = desk, Rewriter()
    app.middleware("http")(partial(guard, token))
    for kind in (UnsolvedError, HTTPException, RequestValidationError):
        app.exception_handler(kind)(_explain)
    for routes in (pages, queueing, actions, pointing):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(packages=[("unsolved.review", "static")]))
    return app


def serve(
    settings: Settings,
    host: str,
    port: int,
    reviewer: str | None,
    announce: Callable[[str], None],
    read_only: bool = False,
) -> None:
    if read_only and reviewer:
        raise UsageError("--read-only takes no --reviewer, since nothing can be decided")
    desk = Desk(settings, "" if read_only else reviewer or _login())
    token = None if is_loopback(host) else secrets.token_urlsafe(24)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UsageError(
            f"cannot listen on {host}:{port} ({error.strerror}); try --port"
        ) from error
    name = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    announce(f"http://{name}:{listener.getsockname()[1]}/" + (f"?token={token}" if token else ""))
    threading.Thread(target=_warm_up, args=(desk,), daemon=True).start()
    config = uvicorn.Config(application(desk, token), log_level="warning", proxy_headers=False)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _warm_up(desk: Desk) -> None:
    with suppress(UnsolvedError):  # the edit or search that needs it will name the cause
        desk.warm_up()


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"


def _explain(request: Request, error: Exception) -> Response:
    """Answer the page's script with a line of text, and a person with a page."""
    cause, status = str(error), 400
    if isinstance(error, HTTPException):
        cause, status = error.detail, error.status_code
    elif isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        cause, status = "; ".join(faults), 422
    elif isinstance(error, StaleError | StoppedError):
        status = 409 if isinstance(error, StaleError) else 503
    if request.url.path.startswith("/api/"):
        return PlainTextResponse(cause, status)
    return HTMLResponse(filled("error.html", who=request.app.state.desk.who, cause=cause), status)
