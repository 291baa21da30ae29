"""Keeps other web sites and other people away from a page that shows a camera in a home."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from snapref.screen.server.address import Address

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src blob:; "
    "connect-src 'self' ws{s}://{host}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NO_TOKEN = "This page needs its whole address. Scan the QR code on the computer that runs snapref."


class SecurityMiddleware:
    """Refuses a request with a strange Host or Origin, or without the token, and adds protective headers."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app = app
        self._address = address
        self._cookie = f"snapref-{address.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            is_socket = scope["type"] == "websocket"
            await (WebSocketClose(1008) if is_socket else PlainTextResponse(refusal, 403))(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = POLICY.format(host=request.headers["host"].lower(), s="s" * self._address.secure)
                MutableHeaders(scope=message).update({**HEADERS, "Content-Security-Policy": policy})
            await send(message)

        answer = self._welcome() if self._brings_token(request) else self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host", "").lower()
        if host not in self._address.hosts:
            return "snapref does not answer to this name. Use the address that it printed."
        if _comes_from_elsewhere(request, f"http{'s' * self._address.secure}://{host}"):
            return "Only snapref's own page may do this."
        if self._address.token and not (
            self._brings_token(request) or self._is_token(request.cookies.get(self._cookie))
        ):
            return NO_TOKEN
        return None

    def _brings_token(self, request: HTTPConnection) -> bool:
        return _opens_page(request) and self._is_token(request.query_params.get("token"))

    def _is_token(self, text: str | None) -> bool:
        token = self._address.token
        return token is not None and text is not None and compare_digest(text.encode(), token.encode())

    def _welcome(self) -> Response:
        """Moves the token into a cookie, out of the address bar and so out of photographs of the screen."""
        response = RedirectResponse("/", 303)
        response.set_cookie(self._cookie, self._address.token or "", httponly=True, samesite="lax")
        return response


def _opens_page(request: HTTPConnection) -> bool:
    return request.scope.get("method") == "GET" and request.scope["path"] == "/"


def _comes_from_elsewhere(request: HTTPConnection, our_origin: str) -> bool:
    origin = request.headers.get("origin")
    if origin is not None:
        return origin.lower() != our_origin
    if request.scope.get("method") not in ("GET", "HEAD"):
        return True  # A browser always gives the origin of a write or a WebSocket.
    return request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not _opens_page(request)
