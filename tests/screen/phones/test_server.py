"""Pairing, and the phones' messages, over real TLS on loopback with no browser."""

import json
import ssl
import stat
from contextlib import closing

import httpx
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from calibration.table import Seat, Table
from snapref.capture.audio.mixer import BLOCK, RATE
from snapref.capture.phones.phone import PHONES, PLAYERS_PHONE, Phone, phone_of
from snapref.screen import Access
from snapref.screen.entry import serve_page
from snapref.screen.phones.routes import COOKIE
from snapref.setup.draft import Draft
from snapref.setup.wizard import Wizard
from snapref.sound import Block
from tests.screen.conftest import running
from training.drawn import sounds
from training.drawn.voices import load_voice

TICK = json.dumps({"kind": "tick", "run": "a", "sent": 1}).encode() + b"\n"


def invite(ui):
    ui.ask("invite_phones", {}).result()
    return ui.phones.follow({})["links"][0]["url"].split("/?code=")


def test_only_a_paired_phone_gets_in_until_it_is_removed_and_pairing_outlasts_the_evening(data_folder):
    with serve_page(Access(browser=False), phones=True) as ui, running(ui):
        assert not PHONES.are_let_in
        assert not (data_folder / "phones").exists()
        origin, code = invite(ui)
        trust = ssl.create_default_context(cafile=data_folder / "phones" / "certificate.pem")
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        phone = httpx.Client(base_url=origin, verify=trust, headers={"Origin": origin}, trust_env=False, timeout=60)

        def socket(secret):
            address, cookie = origin.replace("https", "wss") + "/_/socket", {"Cookie": f"{COOKIE}={secret}"}
            return connect(address, ssl=trust, origin=origin, additional_headers=cookie, proxy=None, open_timeout=60)

        assert phone.post("/_/send", content=TICK).status_code == 403
        with pytest.raises(InvalidStatus):
            socket("guess")
        assert "no longer good" in phone.post("/_/pair", content="guess").json()["error"]
        assert phone.post("/_/pair", content=code, headers={"Origin": "https://other.example"}).status_code == 403
        assert phone.post("/_/pair", content=code).is_success
        assert phone.post("/_/pair", content=code).is_success
        assert len(PHONES.paired) == 1
        assert [phone.get(path).status_code for path in ("/_/picture", "/_/games")] == [404, 404]
        short = b'{"kind":"sound","run":"a","parts":[[1,8]]}\n1234'
        for bad in b"", b"[]", TICK.replace(b"1", b"NaN"), short:
            assert phone.post("/_/send", content=bad).status_code == 400
        assert phone.post("/_/send", content=TICK).json()["view"]["job"] is None

    secret = phone.cookies[COOKIE]
    for file in (data_folder / "phones").iterdir():
        assert (stat.S_IMODE(file.stat().st_mode), secret in file.read_text()) == (0o600, False)
    with closing(phone), serve_page(Access(browser=False), phones=True) as ui, running(ui):
        assert phone.post("/_/send", content=TICK).is_success
        _, code = invite(ui)
        with socket(secret) as line:
            line.send(TICK)
            assert "view" in json.loads(line.recv())
            ui.ask("remove_phone", {"key": PHONES.paired[0].key}).result()
            line.send(TICK)
            with pytest.raises(ConnectionClosed):
                line.recv()
        assert phone.post("/_/send", content=TICK).status_code == 403
        assert phone.post("/_/pair", content=code).status_code == 400
        ui.ask("shut_phones_out", {}).result()
        with pytest.raises(httpx.TransportError):
            phone.get("/")
    with serve_page(Access(browser=False), phones=True):
        assert (PHONES.are_let_in, PHONES.paired) == (False, ())


def test_a_clap_shows_how_late_each_phone_hears_and_a_shout_does_not(puppet, monkeypatch):
    def hear(sound, late_s):
        rng = np.random.default_rng(0)
        room = rng.normal(0, 0.001, (3 * RATE, 2)).astype(np.float32)
        sound = np.interp(np.arange(0, len(sound), sounds.RATE / RATE), np.arange(len(sound)), sound)
        for channel, (start, gain) in enumerate([(RATE, 0.6), (RATE + round(late_s * RATE), 0.2)]):
            room[start : start + len(sound), channel] += gain * sound / np.abs(sound).max()
        for start in range(0, len(room), BLOCK):
            wizard.step.hear(Block(hear.t + start / RATE, room[start : start + BLOCK], RATE))
        hear.t += 3
        wizard.tick()

    hear.t = 0
    monkeypatch.setattr("snapref.setup.device_loop.DeviceLoop.start_step", lambda *_: None)
    PHONES.paired = (Phone("1", phone_of("north")), Phone("2", phone_of("south")))
    table = Table(tuple(Seat(name, (0.5, y), mic=PLAYERS_PHONE) for y, name in enumerate(("north", "south"))))
    with closing(Wizard(Draft(table, None, (), None, None))) as wizard:
        wizard.go_to("voices")
        hear(load_voice(0)["snap"][0], 0.12)
        assert not wizard.phones_lined_up
        hear(sounds.slap(np.random.default_rng(1)), 0.07)
        assert wizard.phones_lined_up
    assert [phone.sound_delay_s for phone in PHONES.paired] == pytest.approx([0, 0.07], abs=0.002)
