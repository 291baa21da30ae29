"""What the page can do about phones: let them in, pair them, and shut them out."""

import socket
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import lru_cache

from snapref.capture.phones.phone import PHONES, title_of
from snapref.errors import BadInput
from snapref.screen.phones.buzzers import PhoneBuzzers
from snapref.screen.phones.exchange import Exchange
from snapref.screen.phones.messages import LARGEST_MESSAGE
from snapref.screen.phones.pairing import Pairing, phones_folder
from snapref.screen.phones.routes import build_phone_app
from snapref.screen.screens.base import View, command
from snapref.screen.server.address import Access, Address, link_to, open_listener
from snapref.screen.server.thread import serving
from snapref.screen.ui_loop import UiLoop

_link_to = lru_cache(maxsize=8)(link_to)


class PhoneDesk:
    """Runs the phones' server while they are let in. That stays as it was left from one evening to the next."""

    def __init__(self, ui: UiLoop) -> None:
        self._ui, self._pairing, self._buzzers = ui, Pairing(), PhoneBuzzers()
        self._server = ExitStack()
        self._address: Address | None = None
        self._problem: str | None = None
        ui.controllers.append(self)
        ui.phones = self
        if self._pairing.let_in:
            try:
                self._open()
            except BadInput as error:
                self._problem = str(error)

    @property
    def are_let_in(self) -> bool:
        """Whether the server is running."""
        return self._address is not None

    def follow(self, view: View) -> View:
        """Takes each new view, and returns what the page shows of the phones."""
        self._buzzers.follow(self._ui.screen.live_session, view)
        try:
            self._pairing.save()
        except BadInput as error:
            self._problem = f"Changes to the phones will be forgotten when snapref ends. {error}"
        urls, code = self._address.lan_urls if self._address else (), self._pairing.code
        return {
            "let_in": self.are_let_in,
            "problem": self._problem,
            "links": [_link_to(f"{url}?code={code}") for url in urls] if code else [],
            "paired": [
                {"key": each.key, "title": title_of(each.job) if each.job else "A phone", "present": each.is_present}
                for each in PHONES.paired
            ],
        }

    @command
    def invite_phones(self) -> None:
        """Lets phones in if they are not yet, and shows a code that pairs them."""
        self._problem = None
        if not self.are_let_in:
            self._open()
        self._pairing.let_in = True
        self._pairing.invite()

    @command
    def shut_phones_out(self) -> None:
        """Stops the server. The phones stay paired."""
        self._pairing.let_in = False
        self._pairing.end_invitation()
        self.close()

    @command
    def remove_phone(self, key: str) -> None:
        """Withdraws a phone's pairing, at once."""
        self._pairing.withdraw(key)

    def close(self) -> None:
        """Stops the server, and saves the pairings."""
        self._address, PHONES.are_let_in = None, False
        self._server.close()
        with suppress(BadInput):
            self._pairing.save()

    def _open(self) -> None:
        from snapref.screen.phones.certificate import ensure_certificate  # Few evenings need this library loaded.

        listener, address = self._listen()
        certificate = phones_folder() / "certificate.pem"
        try:
            if not address.lan:
                raise BadInput("This computer is on no network. Join the same Wi-Fi as the phones, and try again.")
            ensure_certificate(certificate, address.lan)
        except BadInput:
            listener.close()
            raise
        self._address, self._pairing.port = address, self._pairing.port or address.port
        app = build_phone_app(self._pairing, Exchange(self._ui, self._buzzers), address)
        self._server.enter_context(serving(app, listener, certificate=certificate, largest_message=LARGEST_MESSAGE))
        PHONES.are_let_in = True

    def _listen(self) -> tuple[socket.socket, Address]:
        try:
            listener, address = open_listener(Access(lan=True, port=self._pairing.port))
        except BadInput:  # Something else has the usual port this evening.
            listener, address = open_listener(Access(lan=True))
        return listener, replace(address, token=None, secure=True)
