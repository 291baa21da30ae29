"""The offer to fetch Vosk's model, which hears better than the built-in engine. Nothing is fetched unasked."""

import threading
from dataclasses import dataclass, replace
from typing import Literal

from snapref.errors import BadInput
from snapref.hearing import VOSK_OFFER, fetch_vosk_model, vosk_model_folder


@dataclass(frozen=True)
class ModelStatus:
    """Whether the Vosk model is on this computer, and how its download is going."""

    state: Literal["there", "missing", "fetching", "fetched"]
    offer: str = VOSK_OFFER
    progress: float | None = None
    problem: str | None = None


class VoskOffer:
    """Downloads the Vosk model in the background when the user agrees, and keeps `status` up to date."""

    def __init__(self) -> None:
        try:
            self.status = ModelStatus("there" if vosk_model_folder() else "missing")
        except BadInput as error:
            self.status = ModelStatus("missing", problem=str(error))

    def accept(self) -> None:
        """Starts the download, unless the model is there or on its way."""
        if self.status.state == "missing":
            self.status = ModelStatus("fetching")
            threading.Thread(target=self._fetch, name="vosk-model", daemon=True).start()

    def _fetch(self) -> None:
        try:
            fetch_vosk_model(progress=self._note)
            self.status = ModelStatus("fetched")
        except BadInput as error:
            self.status = ModelStatus("missing", problem=str(error))

    def _note(self, done: int, total: int | None) -> None:
        self.status = replace(self.status, progress=round(done / total, 2) if total else None)
