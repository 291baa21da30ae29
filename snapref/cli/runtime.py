"""What `play`, `replay` and `demo` share: their options, their transcript in the terminal, and how they end."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from calibration.table import Table
from snapref.cli.options import split_players
from snapref.cli.output import print_json, printable, warn
from snapref.cli.transcript import printer
from snapref.errors import BadInput
from snapref.formats.log import to_record
from snapref.formats.table_file import load_table
from snapref.rules import Game, Line, Notice, State
from snapref.rules.names import fold

if TYPE_CHECKING:
    from rich.progress import Progress

    from snapref.engine import Subscription
    from snapref.screen import Access
    from snapref.session import Session

TableOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The table file: who sits where.")]
TimingOption = Annotated[bool, typer.Option("--timing", help="Also say how long frames and rulings took.")]
LanOption = Annotated[bool, typer.Option("--lan", help="Let a tablet on your network open the page.")]
PortOption = Annotated[int | None, typer.Option(min=0, max=65535, help="Serve the page on this port.")]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Serve the page, but only print its address.")]

WATCH_S = 0.1
TIDYING_S = 5.0
"""After a Ctrl-C, others are ignored for this long, so that an impatient finger cannot tear what is being closed."""


@dataclass(frozen=True)
class PageOptions:
    """What the command line says about the page."""

    lan: bool
    port: int | None
    no_browser: bool
    as_json: bool
    is_the_point: bool = False
    """It opens on any display, even if the command was not typed at a terminal."""

    @property
    def asked_for(self) -> bool:
        """Whether an option says that the page is wanted."""
        return self.lan or self.no_browser or self.port is not None

    @property
    def has_a_viewer(self) -> bool:
        """Whether it is right to wait for somebody to close it."""
        return not self.as_json and (self.asked_for or (sys.stdout.isatty() and _has_display()))

    @property
    def is_watched(self) -> bool:
        """Whether somebody is likely to be looking at it."""
        return self.has_a_viewer or (self.is_the_point and not self.as_json and _has_display())

    @property
    def access(self) -> Access:
        """Where the page is served, and whether a browser is opened on it."""
        from snapref.screen import Access

        return Access(self.lan, self.port or 0, browser=not (self.no_browser or self.as_json) and _has_display())


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def who_plays(table_file: Path | None, players: str | None) -> tuple[Table | None, tuple[str, ...]]:
    """The table and the names that `--table` and `--players` give. Raises BadInput if they disagree."""
    named = split_players(players)
    if table_file is None:
        return None, named
    table = load_table(table_file)
    if named and set(map(fold, named)) != set(map(fold, table.players)):
        raise BadInput(f"--players: {table_file} seats {', '.join(table.players)}; give one of --players and --table")
    return table, table.players


class Terminal:
    """Prints each session that it follows, and stops them all when it is left, by Ctrl-C or SIGTERM too."""

    def __init__(
        self,
        as_json: bool,
        timing: bool,
        closing: Callable[[Session], dict[str, object]] | None = None,
        *,
        keep: bool = False,
    ) -> None:
        """`closing` has the last word on a game, and returns more fields for its state line. `keep` keeps replays."""
        self._keep = keep
        self.interrupted = False
        self._as_json = as_json
        self._timing = timing
        self._closing = closing
        self._bar: Progress | None = None
        self._session: Session | None = None
        self._printing: Subscription | None = None
        self._exits = ExitStack()

    def __enter__(self) -> Terminal:
        self._exits.enter_context(_signals_interrupting())
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self.interrupted = kind is KeyboardInterrupt
        with self._exits:
            if self._session:
                self._session.stop()
            if self._printing:
                self._printing.join()
        if self._session and self._session.failure and kind is None:
            raise self._session.failure
        return self.interrupted

    def follow(self, session: Session) -> Session:
        """Prints this session from now on, after whatever is left to print of the last."""
        self._session, earlier = session, self._printing
        if self._keep:
            session.keep()
        show = printer(self._as_json, self._bar.console if self._bar and sys.stdout.isatty() else None)

        def on_lines(lines: Sequence[Line]) -> None:
            if earlier:
                earlier.join()
            for line in lines:
                if isinstance(line, Game) and session.speech_engine and session.speech_engine.note:
                    warn(session.speech_engine.note)  # Here, where a blocked terminal holds up nothing else.
                if isinstance(line, State):
                    self._conclude(session, line, show)
                else:
                    show(line)
                if self._as_json and isinstance(line, Notice) and line.kind == "fault":
                    warn(line.text)

        self._printing = session.subscribe(on_lines)
        return session

    def run(self, start: Callable[[], Session], page: PageOptions | None, *, until_game_over: bool = False) -> None:
        """To its end, and on the page if there is one, without waiting for anybody to look."""
        from snapref.capture.macos import notice_new_devices

        if page:
            from snapref.screen import serve_session  # Before the game, which would lose frames while this loads.

            self._exits.enter_context(serve_session(session := start(), page.access))
        else:
            session = start()
        while not session.wait(WATCH_S):  # Windows lets no Ctrl-C into an endless wait.
            notice_new_devices()
            if until_game_over and session.snapshot().state.over:
                return

    def show_progress(self) -> None:
        """A bar for the video of whichever session is followed from now on, if there is a terminal to draw it in."""
        if not sys.stderr.isatty() or (self._as_json and sys.stdout.isatty()):
            return
        from rich.console import Console
        from rich.progress import Progress

        bar = self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        task, done = bar.add_task("Refereeing", total=None, visible=False), threading.Event()

        def move_bar() -> None:
            while not done.wait(WATCH_S):
                if now := self._session and self._session.snapshot():
                    bar.update(task, completed=now.now, total=now.duration, visible=not now.ended)

        self._exits.enter_context(bar)
        self._exits.callback(done.set)
        threading.Thread(target=move_bar, name="progress", daemon=True).start()

    def _conclude(self, session: Session, state: State, show: Callable[[Line], None]) -> None:
        if self._bar:
            self._bar.stop()
        for warning in session.warnings:
            warn(warning)
        if not self._as_json:
            show(state)
        more = self._closing(session) if self._closing else {}
        if session.folder and not session.live:
            more["kept"] = session.folder.name
            if not self._as_json:
                print(printable(f"Kept as {session.folder.name}"))
        if self._as_json:
            print_json({**to_record(state), **more, **({"timing": session.timing()} if self._timing else {})})
        elif self._timing:
            print("Timing: " + ", ".join(f"{name} {value}" for name, value in session.timing().items()))


@contextmanager
def _signals_interrupting() -> Iterator[None]:
    """A closed terminal and a polite kill end the program as Ctrl-C does."""
    first: list[float] = []

    def interrupt(*_: object) -> None:
        if not first or time.monotonic() > first[0] + TIDYING_S:
            first[:] = [time.monotonic()]
            raise KeyboardInterrupt

    with ExitStack() as restore:
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            under_nohup = number and name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
            if number and not under_nohup and threading.current_thread() is threading.main_thread():
                restore.callback(signal.signal, number, signal.signal(number, interrupt))
        yield
