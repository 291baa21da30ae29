"""The routes that give films. A POST brings the labels that the page has drawn; a GET makes do with a plain font."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from snapref.errors import BadInput
from snapref.recording.highlights import Highlights
from snapref.recording.highlights_film import Shape, highlights_film
from snapref.recording.lettering import Label, Lettering
from snapref.screen.views import past_games

LARGEST_LABELS = 8 * 1024 * 1024
"""Bytes, for all of a film's."""


class _Drawn(BaseModel):
    kind: Literal["words", "tag", "face"]
    text: str
    png: Base64Bytes


class _Labels(BaseModel):
    labels: Annotated[list[_Drawn], Field(max_length=80)]


async def lettering_of(request: Request) -> Lettering:
    """The labels that came with a request, if any did."""
    if request.method != "POST":
        return Lettering()
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_LABELS:
            raise BadInput("That is too long.")
    try:
        labels = _Labels.model_validate_json(body).labels
    except ValidationError:
        raise BadInput("A film takes a JSON object with a list of labels.") from None
    return Lettering({Label(each.kind, each.text): each.png for each in labels})


def download(film: bytes, name: str) -> Response:
    """An MP4 for the browser to save."""
    return Response(film, headers={"Content-Disposition": f'attachment; filename="{name}.mp4"'}, media_type="video/mp4")


def highlights_labels(request: Request) -> Response:
    """What the page should draw for a game's highlights."""
    return JSONResponse([label._asdict() for label in _highlights(request).labels()])


async def highlights(request: Request) -> Response:
    """The highlights film of a kept game, or else of the one on the screen."""
    asked = request.query_params.get("shape", "wide")
    if asked not in ("wide", "upright"):
        raise BadInput("A film is wide or upright.")
    shape: Shape = "wide" if asked == "wide" else "upright"
    lettering = await lettering_of(request)
    film = await run_in_threadpool(lambda: highlights_film(_highlights(request), shape, lettering))
    return download(film, f"snapref-highlights-{shape}")


def _highlights(request: Request) -> Highlights:
    game = request.query_params.get("game")
    found: Highlights | None = past_games.highlights(game) if game else request.app.state.ui.screen.highlights()
    if found is None:
        raise BadInput("There is no game to make a film of.")
    return found
