"""The transcript of a game that a person reads in the terminal."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from snapref.cli.output import print_json, printable, warn
from snapref.formats.log import to_record
from snapref.messages import in_english, listed, sentence, some_cards, title
from snapref.rules import (
    KEEP,
    SETTINGS,
    Answer,
    Call,
    Card,
    Correction,
    Flip,
    Game,
    Line,
    Notice,
    Observation,
    Retract,
    Ruling,
    Slap,
    State,
    Turnover,
)

if TYPE_CHECKING:
    from rich.console import Console

_RULING_STYLES = {"win": "green", "tie": "yellow", "ask": "yellow", "miscall": "red", "out": "red", "redeal": "cyan"}
_NOTICE_STYLES = {"fault": "bold red", "advice": "yellow", "warning": "yellow", "dropped": "dim"}

_Row = tuple[float | None, str, str]
"""A time if it has one, text and style."""


def printer(as_json: bool, console: "Console | None" = None) -> Callable[[Line], None]:
    """Prints each line of a log as it comes. Pass the console of a progress bar to print above the bar."""
    write = (lambda line: print_json(to_record(line))) if as_json else _transcript_writer(console)

    def show(line: Line) -> None:
        if isinstance(line, Game):
            _warn_of_idle_settings(line)
        write(line)

    return show


def _warn_of_idle_settings(game: Game) -> None:
    for name in game.rules.changed:
        if game.variant not in SETTINGS[name].variants:
            warn(f"the setting {name!r} has no effect in {title(game)}")


def _transcript_writer(console: "Console | None") -> Callable[[Line], None]:
    from rich.console import Console
    from rich.text import Text

    screen = console or Console(highlight=False)

    def write(line: Line) -> None:
        for t, text, style in _rows(in_english(line)):
            margin = "" if isinstance(line, Game | State) else f"{'' if t is None else _clock(t):>8}  "
            screen.print(Text.assemble((margin, "dim"), (printable(text), style)), soft_wrap=True)

    return write


def _clock(t: float) -> str:
    minutes, hundredths = divmod(round(abs(t) * 100), 6000)
    return f"{'-' * (t < 0)}{minutes}:{hundredths / 100:05.2f}"


def _rows(line: Line) -> Iterator[_Row]:
    match line:
        case Game():
            yield from _opening(line)
        case State():
            yield None, _closing(line), "bold"
        case Ruling():
            yield line.t, _headline(line), f"bold {_RULING_STYLES.get(line.kind, 'magenta')}"
            yield None, f"  {line.reason}", ""
            yield None, f"  {line.next}", ""
        case Retract():
            yield line.t, f"TAKEN BACK, from {_clock(line.ruling.t)}: {_headline(line.ruling)}", "bold"
        case Notice():
            yield line.t, line.text, _NOTICE_STYLES.get(line.kind, "italic")
        case _ if text := _happened(line):
            yield line.t, text, "dim" if isinstance(line, Flip | Turnover) else ""


def _opening(game: Game) -> Iterator[_Row]:
    start = "The game is under way, so the counts are unknown." if game.mid_game else f"{game.dealer} deals."
    yield None, f"{listed(game.players)} play {title(game)}. {start}", "bold"
    if changed := game.rules.changed:
        yield None, f"House rules: {' '.join(f'{name}={_setting(value)}' for name, value in changed.items())}", ""
    if game.menagerie:
        yield None, f"Animals: {listed([f'{player} is the {animal}' for player, animal in game.animals.items()])}.", ""


def _setting(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{player}:{each}" for player, each in value.items())
    return str(value).lower()


def _closing(state: State) -> str:
    if None in state.draw.values():
        return "The counts are unknown."
    parts = [f"{player} {cards}" for player, cards in state.cards.items()]
    parts += [f"a pot of {len(pot)}" for pot in state.pots]
    parts += [f"{state.centre_size} in the middle"] if state.centre_size else []
    return f"Cards: {listed(parts)}. {sentence(state.waiting_for)}"


def _headline(ruling: Ruling) -> str:
    cards = "the cards" if ruling.cards is None else some_cards(ruling.cards)
    return {
        "win": f"WIN: {ruling.player} takes {cards}",
        "tie": "TIE" + (f": a pot of {cards}" if ruling.cards else ""),
        "miscall": f"MISCALL: {ruling.player} loses {'nothing' if ruling.cards == 0 else cards}",
        "ask": f"WHO WAS FIRST: {listed(ruling.players, 'or')}?",
        "out": f"OUT: {ruling.player}",
        "redeal": f"DEAL AGAIN: {cards}",
        "game_over": f"GAME OVER: {f'{ruling.player} wins' if ruling.player else 'a draw'}",
    }[ruling.kind]


def _card(card: Card | None) -> str:
    return str(card) if card else "an unread card"


def _happened(observation: Observation) -> str | None:
    """None for an observation that a notice tells of, or that is not worth a line."""
    match observation:
        case Flip(player=player, card=card):
            return f"{player} flips {_card(card)}"
        case Call(player=player, words=words):
            return f'{player or "somebody"} {"buzzes" if observation.buzzer else "calls"} "{words}"'
        case Slap(player=player, bottom=bottom):
            return f"{player or 'somebody'} slaps{', and lands first' * bottom}"
        case Turnover(player=player):
            return f"{player} turns their pile over"
        case Answer(player=player):
            return f"the answer is {player or 'nobody'}"
        case Correction():
            return f"correction of {listed([f'#{target}' for target in observation.of])}: {_change(observation)}"
    return None


def _change(correction: Correction) -> str:
    if correction.cancel:
        return "cancelled"
    changes = [] if correction.card is KEEP else [f"it was {_card(correction.card)}"]
    changes += [] if correction.player is KEEP else [f"it was {correction.player or 'somebody unknown'}"]
    changes += [] if correction.words is KEEP else [f'the words were "{correction.words}"']
    return listed(changes)
