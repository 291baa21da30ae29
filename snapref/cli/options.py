"""The options that several commands share."""

from typing import Annotated

import typer

from snapref.errors import BadInput
from snapref.formats.log import Overrides
from snapref.rules import SETTINGS, RuleError
from snapref.rules.names import check_players

GameOption = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="snap|slapjack|ratscrew|beggar", help="The game; snap, unless a log says otherwise."
    ),
]
RuleOption = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="KEY=VALUE", help=f"A house rule; may be repeated. Keys: {', '.join(SETTINGS)}."),
]
DealerOption = Annotated[
    str | None, typer.Option("--dealer", metavar="NAME", help="Who dealt; the last player, unless named.")
]
PlayersOption = Annotated[
    str | None,
    typer.Option("--players", metavar="NAME,NAME", help="With no table file: the players, in order of first flips."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]


def overrides(game: str | None, rule: list[str] | None, dealer: str | None) -> Overrides:
    """What `--game`, `--rule` and `--dealer` say. Raises BadInput for one that no game can have."""
    return Overrides.parse(game, rule or (), dealer)


def split_players(text: str | None) -> tuple[str, ...]:
    """The names in `--players`; none if it was not given."""
    if text is None:
        return ()
    players = tuple(name.strip() for name in text.split(",") if name.strip())
    try:
        check_players(players)
    except RuleError as error:
        raise BadInput(f"--players: {error}") from None
    return players
