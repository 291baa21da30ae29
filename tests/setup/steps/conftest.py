import pytest

from snapref.setup.device_loop import LOOK_EVERY_S
from snapref.setup.table_cards import lazy_reader
from tests.screen.puppet import FPS, Puppet
from vision.frame import Frame


@pytest.fixture
def reader():
    return lazy_reader()


@pytest.fixture
def puppet():
    return Puppet().open()


@pytest.fixture
def perform(puppet):
    """Feeds a step all that the family has been told to do, and a calm second after it."""

    def feed(step):
        puppet.then(*[None] * FPS)
        while puppet.is_busy:
            event = puppet.get()
            if not isinstance(event, Frame):
                step.hear(event)
                continue
            step.see(event)
            if round(event.t * FPS) % round(LOOK_EVERY_S * FPS) == 0:
                step.look(event)

    return feed
