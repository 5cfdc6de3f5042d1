"""Who may reach the page: other sites may not, and from other machines it takes a token.

It also turns away every change while the page is read-only.
"""

from __future__ import annotations

import ipaddress
import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_COOKIE = "unsolved_token"
_QUEUES = ("/", "/spot-check")  # the pages that are only for deciding

Next = Callable[[Request], Awaitable[Response]]


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


async def guard(token: str | None, request: Request, call_next: Next) -> Response:
    response = _turned_away(token, request)
    response = response or (None if request.app.state.desk.who else _beyond_reading(request))
    response = response or await call_next(request)
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _turned_away(token: str | None, request: Request) -> Response | None:
    host = request.headers.get("host", "")
    name = host if host.endswith("]") else host.rsplit(":", 1)[0]
    # A site whose name is made to point at this machine still sends that name.
    if not token and not is_loopback(name.lower()):
        return PlainTextResponse("This page answers only at a loopback address.", 403)
    origin = request.headers.get("origin")
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if origin not in (None, f"http://{host}", f"https://{host}") or (
        foreign and request.method != "GET"
    ):
        return PlainTextResponse("Another site may not use this page.", 403)
    if not token or _matches(request.cookies.get(_COOKIE), token):
        return None
    if not _matches(request.query_params.get("token"), token):
        return PlainTextResponse(
            "Open the address with the token that `unsolved review` printed.", 401
        )
    welcome = RedirectResponse("/", 303)
    welcome.set_cookie(_COOKIE, token, httponly=True, samesite="lax")
    return welcome


def _beyond_reading(request: Request) -> Response | None:
    """Go by the method, so that a route which is added later is refused too."""
    if request.method not in ("GET", "HEAD"):
        return PlainTextResponse("This page is read-only, so nothing was changed.", 403)
    if request.url.path in _QUEUES:
        return RedirectResponse(f"/browse?{request.url.query}".rstrip("?"), 303)
    return None


def _matches(given: str | None, token: str) -> bool:
    return secrets.compare_digest((given or "").encode(), token.encode())
