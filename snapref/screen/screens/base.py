"""The base of every screen: what it shows, and what the page may ask of it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from pydantic import AfterValidator, ConfigDict, Field, GetPydanticSchema, validate_call

from calibration.table import PicturePoint
from snapref.recording import PhotoFinish
from snapref.recording.highlights import Highlights
from snapref.screen.views.pictures import Picture
from snapref.session import Session
from snapref.sound import Block

View = dict[str, Any]
"""Plain data for the page."""
_Fraction = Annotated[float, Field(ge=0, le=1)]
_CheckedPoint = Annotated[tuple[_Fraction, _Fraction], AfterValidator(PicturePoint._make)]
Place = Annotated[PicturePoint, GetPydanticSchema(lambda _, schema_of: schema_of(_CheckedPoint))]
"""A point in the picture, as the page gives it."""

_Method = TypeVar("_Method", bound=Callable[..., None])
_IS_COMMAND = "is_command"


def command(method: _Method) -> _Method:
    """Marks a method as one that the page may call. Its arguments are checked against its annotations."""
    checked = validate_call(config=ConfigDict(allow_inf_nan=False, str_max_length=4096))(method)
    setattr(checked, _IS_COMMAND, True)
    return checked


def find_command(owner: object, name: str) -> Callable[..., None] | None:
    """The owner's method of this name if the page may call it, or else None."""
    if getattr(getattr(type(owner), name, None), _IS_COMMAND, False):
        return cast(Callable[..., None], getattr(owner, name))
    return None


class Screen:
    """One screen of the page. This base class shows only that snapref has ended.

    `picture`, `photo_finish`, `last_seconds`, `highlights` and `buzz` are called from the server's threads, and all
    else from the `UiLoop`'s.
    """

    name = "closed"
    controllers: tuple[object, ...] = ()
    """Other objects whose commands this screen offers."""

    def view(self) -> Mapping[str, object]:
        """The plain data from which the page draws this screen."""
        return {}

    def tick(self, visible: bool) -> None:
        """Does the screen's regular work, several times a second. `visible` says whether any page is on view."""

    def picture(self) -> Picture | None:
        """The picture of the table to show, if there is one."""
        return None

    def photo_finish(self, key: str) -> PhotoFinish | None:
        """The photo finish of the ruling with this key, if there is one."""
        return None

    def last_seconds(self) -> View | None:
        """The pictures that lead up to the moment shown, if this screen has a game."""
        return None

    def highlights(self) -> Highlights | None:
        """The highlights of the game on this screen, if there is one."""
        return None

    def card_picture(self, card: str) -> bytes | None:
        """A JPEG of the picture deck's card that has this name, if there is one."""
        return None

    def sample_calls(self, player: str) -> Block | None:
        """The player's sample calls, end to end, if this screen can play them back."""
        return None

    def buzz(self, player: str) -> None:
        """Takes a press of this player's buzzer."""

    @property
    def live_session(self) -> Session | None:
        """The game that is being played at the table, if this screen shows one."""
        return None

    def let_go_of(self, folder: Path) -> None:
        """Leaves this screen if it is only showing the finished game in a folder that is wanted for something else."""

    def close(self) -> None:
        """Lets go of the devices."""
