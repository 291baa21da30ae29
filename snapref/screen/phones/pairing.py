"""Which phones may come in. It is kept from one evening to the next, so that a code is scanned only once."""

import secrets
import threading
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel, Field

from snapref.capture.phones.phone import PHONES, Phone
from snapref.errors import BadInput
from snapref.formats.text import write_atomically
from snapref.home import data_folder

CODE_LIFE_S = 600.0
MOST_PHONES = 16


class _SavedPhone(BaseModel):
    key: str
    job: str | None = None
    sound_delay_s: float = Field(default=0.0, ge=-1, le=1)


class _Saved(BaseModel):
    version: int = Field(default=1, le=1)
    let_in: bool = False
    port: int = Field(default=0, ge=0, le=65535)
    phones: list[_SavedPhone] = []


def phones_folder() -> Path:
    """Holds the pairings and the certificate."""
    return data_folder() / "phones"


class Pairing:
    """A phone shows the code from the screen once, and gets a secret of its own. Only that secret's hash is kept."""

    def __init__(self) -> None:
        self._file, self._saved = phones_folder() / "pairing.json", _Saved()
        with suppress(OSError, ValueError):  # With a damaged file, nobody is paired.
            self._saved = _Saved.model_validate_json(self._file.read_bytes())
        self.let_in, self.port = self._saved.let_in, self._saved.port
        """The port is kept because a browser's permissions belong to it."""
        PHONES.paired = tuple(Phone(each.key, each.job, each.sound_delay_s) for each in self._saved.phones)
        self._code, self._code_ends = "", 0.0
        self._changing = threading.Lock()

    @property
    def code(self) -> str | None:
        """The code that pairs a phone at present, if one does."""
        return self._code if time.monotonic() < self._code_ends else None

    def invite(self) -> None:
        """Makes a code valid for the next ten minutes."""
        self._code, self._code_ends = self.code or secrets.token_urlsafe(12), time.monotonic() + CODE_LIFE_S

    def end_invitation(self) -> None:
        """Makes the code worthless."""
        self._code_ends = 0.0

    def pair(self, code: str) -> str:
        """Returns a new phone's secret. Raises BadInput unless it shows the present code."""
        with self._changing:
            if not (self.code and secrets.compare_digest(code.encode(), self._code.encode())):
                raise BadInput("That code is no longer good. Press Phones on the computer, and scan the new one.")
            if len(PHONES.paired) >= MOST_PHONES:
                raise BadInput("Too many phones are paired. Remove one under Phones on the computer.")
            secret = secrets.token_urlsafe(32)
            PHONES.paired += (Phone(_key(secret)),)
        return secret

    def phone_with(self, secret: str | None) -> Phone | None:
        """The paired phone whose secret this is."""
        return next((phone for phone in PHONES.paired if secret and phone.key == _key(secret)), None)

    def withdraw(self, key: str) -> None:
        """Shuts a phone out. It knows the code, so that goes too."""
        with self._changing:
            self.end_invitation()
            PHONES.paired = tuple(phone for phone in PHONES.paired if phone.key != key)

    def save(self) -> None:
        """Writes the file if anything has changed. Raises BadInput if it cannot, and then does not try again."""
        phones = [_SavedPhone(key=each.key, job=each.job, sound_delay_s=each.sound_delay_s) for each in PHONES.paired]
        if (now := _Saved(let_in=self.let_in, port=self.port, phones=phones)) != self._saved:
            self._saved = now
            write_atomically(self._file, now.model_dump_json(indent=2) + "\n", private=True)


def _key(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
