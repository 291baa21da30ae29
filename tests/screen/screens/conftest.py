from contextlib import closing

import pytest

from snapref.screen.screens.playing import Playing
from tests.session.live_table import LiveTable
from tests.session.rig import Rig


@pytest.fixture
def sit(page, serve, monkeypatch):
    with closing(Rig(monkeypatch)) as rig:

        def sit(game="slapjack", **options):
            table = LiveTable(rig, game, **options)
            ui = serve(lambda ui: ui.show(Playing(table.session, ui.soon, stops_session=False)))
            ui.screen._photo.automatic = False
            page.goto(ui.address.url)
            return table

        yield sit
