"""The page's routes. All but the page itself are private, under /_/."""

import asyncio
import json
import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from snapref.errors import BadInput
from snapref.recording import PhotoFinish
from snapref.screen import opened_videos
from snapref.screen.server import films
from snapref.screen.server.address import Address, link_to
from snapref.screen.server.page_socket import serve_socket
from snapref.screen.server.security import SecurityMiddleware
from snapref.screen.ui_loop import UiLoop
from snapref.screen.views import past_games
from snapref.screen.views.photo_finish import clip_of, finish_view
from snapref.sound import to_wav

STATIC = Path(__file__).parents[1] / "static"
LARGEST_COMMAND = 64 * 1024
"""Bytes."""

# Windows takes these from its registry, where they are often wrong, and a browser then refuses the scripts.
for _type, _suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
    mimetypes.add_type(_type, _suffix)


def build_app(ui: UiLoop, address: Address | None = None) -> ASGIApp:
    """The web application that shows the loop's screen, behind the security checks for its address or another."""
    routes = [
        Route("/", _page),
        Mount("/_/static", StaticFiles(directory=STATIC)),
        WebSocketRoute("/_/view", _view),
        Route("/_/do/{name}", _do, methods=["POST"]),
        Route("/_/video", _video, methods=["POST"]),
        Route("/_/picture", _picture),
        Route("/_/card", _card),
        Route("/_/samples", _samples),
        Route("/_/finish", _finish),
        Route("/_/clip", _clip, methods=["GET", "POST"]),
        Route("/_/highlights", films.highlights, methods=["GET", "POST"]),
        Route("/_/highlights/labels", films.highlights_labels),
        Route("/_/last-seconds", _last_seconds),
        Route("/_/tablet", _tablet),
        Route("/_/games", _games),
        Route("/_/game", _game),
    ]
    app = Starlette(routes=routes, exception_handlers={BadInput: _refuse})
    app.state.ui = ui
    return SecurityMiddleware(app, address or ui.address)


def _ui(connection: Request | WebSocket) -> UiLoop:
    ui: UiLoop = connection.app.state.ui
    return ui


def _refuse(request: Request, error: Exception) -> Response:
    return Response(json.dumps({"error": str(error)}), 400, media_type="application/json")


async def _page(request: Request) -> Response:
    return FileResponse(STATIC / "index.html")


async def _view(socket: WebSocket) -> None:
    await serve_socket(socket, _ui(socket))


async def _do(request: Request) -> Response:
    await asyncio.wrap_future(_ui(request).ask(request.path_params["name"], await _details(request)))
    return JSONResponse({})


async def _details(request: Request) -> dict[str, object]:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_COMMAND:
            raise BadInput("That is too long.")
    try:
        details = json.loads(body)
    except (ValueError, RecursionError):
        details = None
    if not isinstance(details, dict):
        raise BadInput("A command takes a JSON object.")
    return details


async def _video(request: Request) -> Response:
    """A browser gives a page a file's content but never its path, so the video is copied."""
    with opened_videos.receiving(request.query_params.get("name", "")) as (key, file):
        async for chunk in request.stream():
            await run_in_threadpool(file.write, chunk)
        file.close()
        await asyncio.wrap_future(_ui(request).ask("open_video", {"key": key}))
    return JSONResponse({})


async def _picture(request: Request) -> Response:
    picture = _ui(request).screen.picture()
    if picture is None or request.query_params.get("unless") == str(picture.t):
        return Response(status_code=204)
    jpeg = await run_in_threadpool(picture.jpeg)
    return Response(jpeg, 200 if jpeg else 204, {"X-Picture": str(picture.t)}, "image/jpeg")


def _card(request: Request) -> Response:
    game, card = request.query_params.get("game"), request.query_params.get("card", "")
    jpeg = past_games.card_picture(game, card) if game else _ui(request).screen.card_picture(card)
    return Response(jpeg, 200 if jpeg else 404, media_type="image/jpeg")


def _samples(request: Request) -> Response:
    sound = _ui(request).screen.sample_calls(request.query_params.get("player", ""))
    if sound is None:
        raise BadInput("There are no sample calls to play.")
    return Response(to_wav(sound), media_type="audio/wav")


def _photo_finish(request: Request) -> PhotoFinish:
    game, key = request.query_params.get("game"), request.query_params.get("key", "")
    finish = past_games.photo_finish(game, key) if game else _ui(request).screen.photo_finish(key)
    if finish is None or not finish.stills:
        raise BadInput("No pictures were kept of this moment.")
    return finish


def _finish(request: Request) -> Response:
    return JSONResponse(finish_view(_photo_finish(request)))


async def _clip(request: Request) -> Response:
    lettering = await films.lettering_of(request)
    return films.download(await run_in_threadpool(lambda: clip_of(_photo_finish(request), lettering)), "photo-finish")


def _last_seconds(request: Request) -> Response:
    if (view := _ui(request).screen.last_seconds()) is None:
        raise BadInput("No game is being shown.")
    return JSONResponse(view)


def _tablet(request: Request) -> Response:
    address = _ui(request).tablet_address
    links = [link_to(url) for url in address.lan_urls]
    return JSONResponse(
        {"open": address.token is not None, "links": links, "can_shut": address != _ui(request).address}
    )


def _games(request: Request) -> Response:
    return JSONResponse(past_games.overview())


def _game(request: Request) -> Response:
    return JSONResponse(past_games.game_view(request.query_params.get("name", "")))
