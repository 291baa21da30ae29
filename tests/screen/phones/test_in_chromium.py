"""Chromium with fake devices stands in for phones. Where time is slowed, the figures are those of the slowed clocks."""

import threading
import wave
from contextlib import closing, contextmanager
from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.table import Seat, Table
from snapref.capture import LiveSource, MicChannel
from snapref.capture.phones.clock import computer_time
from snapref.capture.phones.phone import CAMERA_PHONE, PHONES, phone_of
from snapref.hearing import choose_engine
from snapref.rules import Call, Game, Retract
from snapref.screen.screens.playing import Playing
from snapref.session import LiveOptions, play_live, replay_video
from snapref.setup.draft import BUZZER_TIE_MS
from snapref.sound import Block
from tests.arbiter import table as scripted
from tests.capture.rigs import wait_for, wait_for_fault, wait_for_recovery
from tests.screen.browser import press
from tests.screen.phones.conftest import NO_SOCKETS
from tests.screen.puppet import CARD_PX, FPS, HEIGHT, WIDTH, Puppet
from tests.session.commands import NO_HURRY
from tests.session.live_table import LiveTable
from tests.session.rig import Rig, outcome, until
from vision.frame import Frame

BAD_WIFI = """
const late = (body) => {
  const hasPress = new TextDecoder().decode(body).includes('"presses":[[');
  return new Promise((go) => setTimeout(go, SLOWER * (hasPress ? 300 : Math.random() ** 2 * 300)));
};
const post = fetch, send = WebSocket.prototype.send;
window.fetch = (url, options) =>
  (url === "/_/send" ? late(options.body).then(() => post(url, options)) : post(url, options));
WebSocket.prototype.send = function (body) { late(body).then(() => send.call(this, body)); };
"""
"""Delays all that the phone sends by up to 300 ms, and a press by the whole of that."""
TOUCH = """([wall, slower]) => {
  wall ??= performance.timeOrigin + performance.now() * slower;
  const touch = new PointerEvent("pointerdown");
  Object.defineProperty(touch, "timeStamp", { value: (wall - performance.timeOrigin) / slower });
  document.querySelector(".buzzer").dispatchEvent(touch);
  return wall;
}"""
"""Presses the buzzer now or as of a time on the wall clock, in milliseconds, and returns that time."""
LOCK = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def invitation(ui):
    ui.ask("invite_phones", {}).result()
    return until(lambda: (ui.view.get("phones") or {}).get("links"))[0]["url"]


def sockets_of(phone):
    """A list that grows with each message that the phone sends by socket from now on."""
    sent = []
    phone.on("websocket", lambda socket: socket.on("framesent", lambda _: sent.append(socket.url)))
    phone.reload()
    return sent


@contextmanager
def time_passing(table):
    """The scripted table's clock follows the computer's, as a real one's does."""
    zero, done = computer_time() - table.now, threading.Event()
    table.session._runner._clock = lambda: computer_time() - zero

    def follow():
        while not done.wait(0.02):
            if computer_time() - zero > table.now + 0.1:
                table.wait(0.1)

    (thread := threading.Thread(target=follow)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_lead_of_30_ms_wins_on_bad_wifi_and_a_phone_that_drops_out_is_waited_for(
    page, serve, open_phone, slow_time, monkeypatch
):
    slower, players = 2, ("north", "south")
    seats = tuple(replace(seat, key=seat.name[0]) for seat in scripted.TABLE.seats)
    monkeypatch.setattr(scripted, "TABLE", replace(scripted.TABLE, seats=seats))
    clock, bad_wifi = slow_time(slower), BAD_WIFI.replace("SLOWER", str(slower))
    with closing(Rig(monkeypatch)) as rig:
        table = LiveTable(rig, "snap", players=players, tie_ms=BUZZER_TIE_MS)
        ui = serve(lambda ui: ui.show(Playing(table.session, ui.soon, stops_session=False)))
        ui.screen._photo.automatic = False
        table.flip("north", "7H")
        table.flip("south", "7S")
        with time_passing(table):
            url = invitation(ui)
            north, south = open_phone(url, clock, NO_SOCKETS), open_phone(url, clock, bad_wifi)
            expect(south.get_by_role("heading", name="What is this phone for?")).to_be_visible()
            by_socket = sockets_of(south)
            for phone, name in zip((north, south), players, strict=True):
                press(phone, name)
                expect(phone.get_by_role("button", name="Buzz!")).to_be_enabled()
            until(
                lambda: (
                    all(each.clock.error_s < 0.007 for each in PHONES.paired) and not table.session.snapshot().paused
                )
            )
            touched = south.evaluate(TOUCH, [None, slower])
            north.wait_for_timeout(30 * slower)
            north.evaluate(TOUCH, [touched + 30 * slower, slower])
            for phone in north, south:
                expect(phone.get_by_role("heading", name="south wins 2 cards!")).to_be_visible()
            calls = {line.player: line.t for line in table.session.lines if isinstance(line, Call)}
            assert calls["north"] - calls["south"] == pytest.approx(0.03, abs=0.015)
            assert table.rulings == [("win", "south")]
            assert not any(isinstance(line, Retract) for line in table.session.lines), "the wrong ruling came first"
            expect(south.locator(".holding")).to_contain_text("27 cards")
            assert by_socket

            north.context.set_offline(True)
            expect(south.get_by_role("heading", name="north's phone has dropped out.")).to_be_visible()
            assert table.session.snapshot().paused == {"buzzers"}
            north.context.set_offline(False)
            until(lambda: not table.session.snapshot().paused)

            page.goto(ui.address.url)
            north.evaluate(LOCK, True)
            expect(page.get_by_role("heading", name="north's phone is locked")).to_be_visible()
            ui.ask("remove_phone", {"key": PHONES.with_job(phone_of("north")).key}).result()
            expect(north.get_by_role("heading", name="Not paired")).to_be_visible()
            until(lambda: not table.session.snapshot().paused)


def film_a_game(folder, slower):
    """A whole game of Slapjack, as a video and as a fake camera's file that plays so many times slower."""
    puppet, rng = Puppet().open(), np.random.default_rng(0)
    puppet.then(*[None] * 25)
    for card, seat in ("4C", (0.5, 0)), ("9D", (0.5, 1)), ("JS", (0.5, 0)):
        puppet.lay(card, (0.5, 0.5), seat)
        puppet.then(*[None] * 10)
    puppet.slap((0.5, 1), sound_late_frames=1)
    puppet.then(*[None] * 50)
    grains = rng.integers(0, 4, (3, HEIGHT, WIDTH, 3), np.uint8)
    with (folder / "game.y4m").open("wb") as fake, av.open(folder / "game.mp4", "w") as video:
        fake.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{FPS}:{slower} Ip A1:1 C420jpeg\n".encode())
        stream = video.add_stream("libx264", Fraction(FPS), {"preset": "ultrafast", "crf": "18"})
        stream.width, stream.height = WIDTH, HEIGHT
        while puppet.is_busy:
            if isinstance(frame := puppet.get(), Frame):
                planes = cv2.cvtColor(cv2.add(frame.image, grains[round(frame.t * FPS) % 3]), cv2.COLOR_BGR2YUV_I420)
                fake.write(b"FRAME\n" + planes.tobytes())
                video.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        video.mux(stream.encode())
    return folder / "game.mp4", folder / "game.y4m"


def test_a_phone_is_the_camera_of_a_whole_game_and_it_is_ruled_as_its_replay_is(
    serve, open_phone, slow_time, monkeypatch, tmp_path
):
    slower, speech = 5, choose_engine("builtin")
    video, fake_camera = film_a_game(tmp_path, slower)
    game = Game("slapjack", ("north", "south"), hands={"north": 2, "south": 50})
    table = Table((Seat("north", (0.5, 0)), Seat("south", (0.5, 1))), (0.5, 0.5), CARD_PX / WIDTH)
    with replay_video(video, game, table, speech) as replay:
        replay.wait()
    assert outcome(replay.rulings) == [("win", "south"), ("out", "north"), ("game_over", "south")]

    for name, value in NO_HURRY.items():
        monkeypatch.setattr(name, value)
    monkeypatch.setattr("snapref.session.factory.inputs_for", lambda *_: ())
    ui = serve(lambda ui: None)
    phone = open_phone(invitation(ui), slow_time(slower), flags=[f"--use-file-for-fake-video-capture={fake_camera}"])
    press(phone, "Be the camera")
    expect(phone.get_by_text("Ready to watch")).to_be_visible()
    until(lambda: PHONES.problem("camera", CAMERA_PHONE) is None)
    with play_live(game, table, LiveOptions(CAMERA_PHONE, engine=speech)) as live:
        expect(phone.get_by_text("Watching the table")).to_be_visible()
        until(lambda: live.snapshot().state.over)
        assert [(each.kind, each.player, each.cards) for each in live.rulings] == [
            (each.kind, each.player, each.cards) for each in replay.rulings
        ]
        phone.evaluate(LOCK, True)
        phone.evaluate("document.querySelector('video').pause()")
        until(lambda: any("The camera phone is locked" in each.message for each in live.snapshot().problems))
        phone.evaluate(LOCK, False)
        until(lambda: all(each.part != "camera" for each in live.snapshot().problems))
    fake_camera.unlink()


def test_set_up_takes_a_phones_pictures_and_sound_by_plain_requests(page, open_app, open_phone, tmp_path):
    with wave.open(str(tone := tmp_path / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(48000) * 2 * np.pi * 1000 / 48000)).astype("<i2").tobytes())
    app = open_app()
    page.goto(app.url)
    press(page, "Set up our table")
    press(page, "Phones")
    press(page, "Let phones in")
    flags = [f"--use-file-for-fake-audio-capture={tone}", "--use-fake-device-for-media-stream=fps=10"]
    phone = open_phone(page.locator(".address").inner_text(), NO_SOCKETS, flags=flags)
    press(phone, "Be the camera")
    expect(page.get_by_role("dialog").locator(".list")).to_contain_text("The camera phone")
    until(lambda: app.ui.view["camera"] == CAMERA_PHONE)
    press(page, "Close")
    expect(page.get_by_label("Camera", exact=True).locator(":checked")).to_have_text("A phone, by QR code")
    page.goto("data:,")
    app.ui.ask("leave", {}).result()

    def is_the_tone(event):
        if not isinstance(event, Block):
            return False
        pitch = np.abs(np.fft.rfft(event.samples[:, 0])).argmax() * event.rate / len(event.samples)
        return pitch == 1000 and np.abs(event.samples).max() == pytest.approx(8000 / 32768, rel=0.1)

    with LiveSource(CAMERA_PHONE, ()) as live:
        assert 0 < wait_for(live, lambda event: isinstance(event, Frame)).t < live.now()
    with LiveSource(mics=[MicChannel(CAMERA_PHONE)], pictures=False) as live:
        assert wait_for(live, is_the_tone).end < live.now()
        phone.context.set_offline(True)
        assert "The camera phone" in wait_for_fault(live, "unplugged").message
        phone.context.set_offline(False)
        wait_for_recovery(live)
        wait_for(live, is_the_tone)
