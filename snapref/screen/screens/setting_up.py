"""Set-up's screen: what the page may ask of the wizard."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from snapref.capture.phones.phone import PLAYERS_PHONE
from snapref.rules import MAX_PLAYERS
from snapref.screen.screens.base import Place, Screen, command
from snapref.screen.views.pictures import Picture, picture_of
from snapref.screen.views.setup import SetupView, TellApartBy, setup_view
from snapref.setup.draft import Draft, NameRow, samples_by_word
from snapref.setup.steps.deck import DeckStep
from snapref.setup.steps.voices import SHOUTS, WORD
from snapref.setup.wizard import StepName, Wizard
from snapref.sound import Block, join_blocks, load_sound, resample

PLAYBACK_RATE = 16000


class SettingUp(Screen):
    """Passes the page's commands to a `Wizard` and its `Draft`."""

    name = "setup"

    def __init__(
        self,
        draft: Draft,
        done: Callable[[Path, bool], None],
        *,
        skip: Callable[[bool], None] | None = None,
        leave: Callable[[], None] | None = None,
    ) -> None:
        """`done` gets the saved table file, and whether the players chose Slapjack.

        `skip` is called if the draft is left with only names and devices, with whether to play Slapjack at once.
        """
        self._wizard = Wizard(draft)
        self._draft = draft
        self._done = done
        self._skip = skip
        self._leave = leave
        self._slapjack = False

    def view(self) -> SetupView:
        """The current step, and the table so far."""
        return setup_view(self._wizard, before_play=self._skip is not None, slapjack=self._slapjack)

    def tick(self, visible: bool) -> None:
        """Takes in what the current step has found."""
        self._wizard.tick()

    def picture(self) -> Picture | None:
        """The camera's newest picture."""
        return picture_of(self._wizard.devices.frame)

    def sample_calls(self, player: str) -> Block | None:
        """The first channel of the player's latest samples of the call word, and of one of each noise."""
        samples = samples_by_word(self._draft.seat(player))
        sounds = [load_sound(path) for word in samples for path in samples[word][-SHOUTS if word == WORD else -1 :]]
        blocks = [Block(0.0, resample(each.samples[:, :1], each.rate, PLAYBACK_RATE), PLAYBACK_RATE) for each in sounds]
        return join_blocks(blocks) if blocks else None

    def close(self) -> None:
        """Lets go of the devices."""
        self._wizard.close()

    @command
    def go_to(self, step: StepName) -> None:
        """Shows a step."""
        self._wizard.go_to(step)

    @command
    def look_for_devices(self) -> None:
        """Lists the cameras and microphones again."""
        self._wizard.look_for_devices()

    @command
    def use_camera(self, camera: str | None, keep_password: bool = False) -> None:
        """Changes to a listed camera or a stream's address; None is the usual camera."""
        self._wizard.use_camera(camera)
        self._draft.keeps_password = keep_password

    @command
    def keep_password(self) -> None:
        """Has the password in the camera's address saved with the table."""
        self._draft.keeps_password = True

    @command
    def use_mic(self, mic: str | None) -> None:
        """Changes the table's microphone; None is the system's default."""
        self._draft.change(mic=mic, sound_delay_ms=0.0)
        self._wizard.reopen_mics()

    @command
    def type_names(self, rows: Annotated[list[NameRow], Field(min_length=1, max_length=MAX_PLAYERS)]) -> None:
        """Keeps the list of names as it is being typed. It is checked when a later step needs it."""
        self._draft.rows = rows

    @command
    def move_centre(self, at: Place) -> None:
        """Puts the table's middle where it was dragged to."""
        self._wizard.move_centre(at)

    @command
    def place(self, player: str, pile: Place) -> None:
        """Puts a player's pile where it was tapped or dragged to."""
        self._draft.place(player, pile, self._draft.seat(player).at if player in self._draft.placed else None)

    @command
    def move_seat(self, player: str, at: Place) -> None:
        """Puts a player's seat where it was dragged to."""
        self._draft.change_seat(player, at=at)
        self._draft.placed.add(player)

    @command
    def lay_again(self, players: list[str]) -> None:
        """Forgets these players' seats, and asks them to lay a card again."""
        self._wizard.unplace(players)

    @command
    def shout_again(self, player: str) -> None:
        """Takes this player's sample calls again."""
        self._wizard.listen_to(player)

    @command
    def use_own_word(self, own: bool) -> None:
        """Takes any word for the call, or only "snap"."""
        self._wizard.use_own_word(own)

    @command
    def learn_noises(self, animals: Annotated[list[str], Field(max_length=32)]) -> None:
        """Starts asking everybody for these animals' noises, or with none stops."""
        self._wizard.learn_noises(animals)

    @command
    def tell_apart_by(self, way: TellApartBy) -> None:
        """Chooses how the referee will know who called."""
        had_mics = self._draft.has_own_mics
        self._draft.give_buzzers(way == "buzzers")
        self._draft.give_microphones(way == "microphones", self._wizard.mics)
        if had_mics or way == "microphones":
            self._wizard.reopen_mics()
        else:
            self._wizard.go_to("voices")

    @command
    def set_key(
        self, player: str, key: Annotated[str, Field(pattern=r"^([^\s\x00-\x1f\x7f-\x9f]|space)$")] | None
    ) -> None:
        """Sets or clears a player's buzzer."""
        self._draft.set_key(player, key)
        self._wizard.go_to("voices")

    @command
    def set_own_mic(self, player: str, mic: str | None, channel: Annotated[int, Field(ge=1, le=64)]) -> None:
        """Gives a player their own microphone or channel."""
        self._draft.change_seat(player, mic=mic, channel=channel)
        self._wizard.reopen_mics()

    @command
    def use_phones_as_mics(self) -> None:
        """Makes each player's phone their microphone."""
        for player in self._draft.table.players:
            self._draft.change_seat(player, mic=PLAYERS_PHONE, channel=None)
        self._wizard.reopen_mics()

    @command
    def clap_again(self) -> None:
        """Lines the phones up afresh."""
        self._wizard.reopen_mics()

    @command
    def prefer_slapjack(self) -> None:
        """Notes that the players choose Slapjack, which needs no voices, and goes on to the next step."""
        self._slapjack = True
        self._wizard.go_to("slap")

    @command
    def learn_deck(self, suits: Annotated[list[Literal["S", "H", "D", "C"]], Field(max_length=4)]) -> None:
        """Starts asking for every card of these suits, or with none stops."""
        self._wizard.learn_deck(suits)

    @command
    def ask_for_card(self, card: str) -> None:
        """Skips the card that is asked for, or goes back to the last one or to the one named."""
        if isinstance(step := self._wizard.step, DeckStep):
            if card == "next":
                step.skip()
            else:
                step.ask_again(None if card == "last" else card)

    @command
    def insist_on_card(self) -> None:
        """Says that the card that was questioned is the one asked for."""
        if isinstance(step := self._wizard.step, DeckStep):
            step.insist()

    @command
    def forget_deck(self) -> None:
        """Drops the learned deck."""
        self._wizard.forget_deck()

    @command
    def skip(self, slapjack: bool = False) -> None:
        """Leaves set-up early, with `slapjack` straight for a game of it. Nothing that is known already is lost."""
        self._wizard.require_names()
        if self._draft.has_seat_settings:
            self._slapjack |= slapjack
            self.finish()
        elif self._skip:
            self._skip(slapjack)

    @command
    def finish(self) -> None:
        """Saves the table and leaves set-up. If somebody has no seat, it shows the step for that."""
        self._wizard.require_names()
        if self._wizard.to_place:
            self._wizard.go_to("seats")
        self._done(self._draft.save(), self._slapjack)

    @command
    def leave(self) -> None:
        """Leaves set-up without saving."""
        if self._leave:
            self._leave()
