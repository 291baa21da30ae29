"""The phone server's routes. They give nothing of the page that runs the referee."""

import json
from contextlib import suppress

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketDisconnect

from snapref.errors import BadInput
from snapref.screen.phones.exchange import Exchange
from snapref.screen.phones.messages import LARGEST_MESSAGE
from snapref.screen.phones.pairing import Pairing
from snapref.screen.server.address import Address
from snapref.screen.server.routes import STATIC
from snapref.screen.server.security import SecurityMiddleware

COOKIE = "__Host-snapref-phone"
COOKIE_LIFE_S = 365 * 24 * 3600
LONGEST_CODE = 64
NOT_PAIRED = "This phone is not paired. Press Phones on the computer, and scan the code."


def build_phone_app(pairing: Pairing, exchange: Exchange, address: Address) -> ASGIApp:
    """The same messages can come by socket or by POST, as Safari has refused sockets to a self-signed server."""

    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "phone.html")

    async def pair(request: Request) -> Response:
        response, code = JSONResponse({}), await _body(request, LONGEST_CODE)
        if pairing.phone_with(request.cookies.get(COOKIE)) is None:
            secret = pairing.pair(code.decode(errors="replace"))
            response.set_cookie(COOKIE, secret, COOKIE_LIFE_S, secure=True, httponly=True, samesite="strict")
        return response

    async def post(request: Request) -> Response:
        if (phone := pairing.phone_with(request.cookies.get(COOKIE))) is None:
            return JSONResponse({"error": NOT_PAIRED}, 403)
        return JSONResponse(exchange.answer(phone, await _body(request, LARGEST_MESSAGE)))

    async def socket(line: WebSocket) -> None:
        secret = line.cookies.get(COOKIE)
        with suppress(WebSocketDisconnect, BadInput, KeyError, RuntimeError):  # Starlette's for text, or a closed line.
            if pairing.phone_with(secret):
                await line.accept()
                while (data := await line.receive_bytes()) and (phone := pairing.phone_with(secret)):
                    await line.send_text(json.dumps(exchange.answer(phone, data)))
        with suppress(RuntimeError, WebSocketDisconnect):
            await line.close(1008)

    routes = [
        Route("/", page),
        Mount("/_/static", StaticFiles(directory=STATIC)),
        Route("/_/pair", pair, methods=["POST"]),
        Route("/_/send", post, methods=["POST"]),
        WebSocketRoute("/_/socket", socket),
    ]
    app = Starlette(routes=routes, exception_handlers={BadInput: _refuse, ClientDisconnect: _refuse})
    return SecurityMiddleware(app, address)


def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise BadInput("That is too long.")
    return bytes(body)
