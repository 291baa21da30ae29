"""The far end of a ListenerProcess. It ends when its input does, so it cannot outlive its parent."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import IO

from snapref.errors import BadInput
from snapref.hearing.listener import Listener


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """The first request holds a Listener's arguments, and each later one the name and arguments of a method."""

    def reply(answer: object) -> None:
        pickle.dump(answer, replies)
        replies.flush()

    try:
        listener = Listener(*pickle.load(requests))
    except BadInput as error:
        reply(error)
        return
    reply(([], None))
    while True:
        method, *arguments = pickle.load(requests)
        result = getattr(listener, method)(*arguments)
        reply((result, None) if method in ("feed", "finish") else ([], listener.learned()))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError, pickle.UnpicklingError), os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What a library prints must not get into the replies.
        serve(sys.stdin.buffer, pipe)
