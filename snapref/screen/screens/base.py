"""One screen of the evening: what it shows, and what the page may ask of it."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar, cast

from pydantic import AfterValidator, ConfigDict, Field, GetPydanticSchema, validate_call

from calibration.table import PicturePoint
from snapref.recording import PhotoFinish
from snapref.screen.views.pictures import Picture

View = dict[str, Any]
"""Plain data for the page."""
_Fraction = Annotated[float, Field(ge=0, le=1)]
_CheckedPoint = Annotated[tuple[_Fraction, _Fraction], AfterValidator(PicturePoint._make)]
Place = Annotated[PicturePoint, GetPydanticSchema(lambda _, schema_of: schema_of(_CheckedPoint))]
"""A point in the picture, as the page gives it."""

_Method = TypeVar("_Method", bound=Callable[..., None])
_IS_COMMAND = "is_command"


def command(method: _Method) -> _Method:
    """Lets the page call a method, with arguments that are checked against its annotations."""
    checked = validate_call(config=ConfigDict(allow_inf_nan=False, str_max_length=4096))(method)
    setattr(checked, _IS_COMMAND, True)
    return checked


def find_command(owner: object, name: str) -> Callable[..., None] | None:
    if getattr(getattr(type(owner), name, None), _IS_COMMAND, False):
        return cast(Callable[..., None], getattr(owner, name))
    return None


class Screen:
    """`picture`, `photo_finish` and `buzz` are called from the server's threads, and all else from the host's."""

    name = "closed"

    def view(self) -> Mapping[str, object]:
        return {}

    def tick(self, watched: bool) -> None:
        """Called several times a second. `watched` says whether any page is in sight."""

    def picture(self) -> Picture | None:
        return None

    def photo_finish(self, key: str) -> PhotoFinish | None:
        return None

    def buzz(self, player: str) -> None:
        """A player pressed their key."""

    def close(self) -> None:
        """Lets go of the devices."""
