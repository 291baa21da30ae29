"""From a fresh install to a game, with no terminal."""

import configparser
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from snapref.doctor import Finding
from snapref.screen.server.address import Address
from snapref.screen.ui_loop import UiLoop
from snapref.setup.shortcut import make_shortcut
from tests.screen.browser import press
from tests.session.commands import started, write_opening

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "fixtures" / "demo"
RECORDING = ROOT / "fixtures/formats/recording-1-evidence"
RUN_ALL = "import json, sys, snapref.cli; sys.exit(max(map(snapref.cli.main, json.loads(sys.argv[1]))))"
COUNT_CLICKS = "window.clicks = 0; addEventListener('pointerdown', () => window.clicks++, true)"


def test_four_clicks_and_the_names_lead_to_the_first_ruling_of_slapjack(page, open_app, puppet, monkeypatch):
    monkeypatch.setattr("snapref.setup.wizard.list_cameras", lambda: ["FaceTime HD Camera"])
    page.add_init_script(COUNT_CLICKS)
    page.goto(open_app().url)
    press(page, "Set up our table")
    press(page, "Next")
    expect(page.get_by_label("Name of player 1")).to_be_focused()
    page.keyboard.type("Ann")
    page.get_by_label("Name of player 2").click()
    page.keyboard.type("Bo")
    press(page, "Play Slapjack now")
    expect(page.get_by_role("heading", name="Ann starts")).to_be_visible()
    puppet.wait(1)
    for card, seat in ("4C", (0.5, 0)), ("9D", (0.5, 1)), ("JS", (0.5, 0)):
        puppet.then(*[None] * 20)
        puppet.lay(card, (0.5, 0.5), seat)
    puppet.slap((0.5, 1), sound_late_frames=1)
    expect(page.get_by_text("Bo wins 3 cards!").first).to_be_visible()
    assert page.evaluate("clicks") == 4


def test_the_demo_a_video_the_checks_and_a_tablet_are_all_on_the_first_screen(
    page, open_app, monkeypatch, tmp_path, data_folder, loopback_network
):
    findings = [Finding("camera", "ok", "It sees."), Finding("light", "problem", "Too dark.", "Switch on a lamp.")]
    monkeypatch.setattr("snapref.screen.navigation.examine", lambda *_: iter(findings))
    page.goto(open_app().url)
    press(page, "Check this computer")
    expect(page.get_by_role("heading", name="Something needs putting right")).to_be_visible()
    expect(page.get_by_text("Switch on a lamp.")).to_be_visible()
    press(page, "Back")

    page.locator("[type=file]").set_input_files({"name": "../notes.mp4", "mimeType": "video/mp4", "buffer": b"text"})
    expect(page.locator(".toast")).to_have_text(re.compile(r"^_notes\.mp4: "))
    page.locator("[type=file]").set_input_files(write_opening(tmp_path / "game.mp4"))
    expect(page.get_by_role("heading", name="Where do they sit?")).to_be_visible()
    press(page, "Back")
    press(page, "Watch a demo")
    assert list((data_folder / ".opened").iterdir()) == []
    expect(page.get_by_role("button", name="Skip to the end")).to_be_visible()
    press(page, "Done")

    press(page, "Phones")
    press(page, "Scoreboard on a tablet")
    press(page, "Let a tablet in")
    url = page.locator(".address").inner_text()
    assert page.request.get(url.partition("?")[0]).status == 403
    assert page.request.get(url).ok
    press(page, "Shut tablets out")
    expect(page.get_by_role("button", name="Let a tablet in")).to_be_visible()
    with pytest.raises(Exception, match="ECONNREFUSED"):
        page.request.get(url)

    safari = [{"name": name, "default": True, "lang": "en-US"} for name in ("Albert", "Bad News", "Samantha")]
    choose = "async (voices) => (await import('/_/static/js/game/announcer.js')).bestVoice(voices).name"
    assert page.evaluate(choose, safari) == "Samantha"
    expect(page.get_by_text("This browser is too old")).to_be_hidden()


def test_snapref_alone_opens_once_and_writes_only_its_data_and_the_shortcut_that_was_asked_for(page, tmp_path):
    home, scratch, video = tmp_path / "home", tmp_path / "scratch", write_opening(tmp_path / "game.mp4")
    for folder in home / "Desktop", scratch:
        folder.mkdir(parents=True)
    hidden = ("XDG_", "ORT_", "SNAPREF_HOME", "DISPLAY", "WAYLAND_", "BROWSER")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    environment |= {"HOME": str(home), "TMPDIR": str(scratch)}
    with started(env=environment) as first:
        url = re.search(r"http://\S+", first.stderr.readline())[0]
        with started(env=environment) as second:
            assert url in second.stderr.read()
        page.goto(url)
        expect(page.get_by_role("heading", name="Who said it first?")).to_be_visible()
        assert list((home / "Desktop").iterdir()) == []
        press(page, "Put a shortcut on the desktop")
        expect(page.get_by_text("There is a shortcut")).to_be_visible()
        press(page, "Quit")
        page.get_by_role("dialog").get_by_role("button", name="Quit").click()
        assert first.wait() == 0
    with started("calibrate", "--camera", video, "--no-browser", env=environment) as calibrating:
        page.goto(re.search(r"http://\S+", calibrating.stderr.readline())[0])
        expect(page.get_by_role("button", name="Next", exact=True)).to_be_visible()
        calibrating.terminate()
        calibrating.wait()
    commands = [
        ["play", "--camera", video, "--players", "north,south", "--record"],
        ["replay", video, "--players", "north,south", "--keep"],
        ["read", ROOT / "fixtures/frames/back.jpg"],
        ["hear", video],
        ["judge", DEMO / "truth.jsonl"],
        ["doctor", "--camera", video],
        ["recordings"],
        ["explain", RECORDING],
        ["export", RECORDING, "--as", "report", "-o", home / ".local/share/snapref/report.zip"],
    ]
    listed = json.dumps([[*map(str, command), "--json"] for command in commands])
    subprocess.run([sys.executable, "-c", RUN_ALL, listed], env=environment, cwd=scratch, check=True)
    assert list(home.glob(".local/share/snapref/recordings/*/game.jsonl"))
    written = {path for folder in (home, scratch) for path in folder.rglob("*") if path.is_file()}
    assert {path for path in written if not path.is_relative_to(home / ".local/share/snapref")} == {
        home / "Desktop" / "snapref.desktop"
    }


def test_it_ends_when_no_page_has_been_open_for_a_while():
    ui = UiLoop(Address(0))
    ui.run(deserted_s=0.01)
    assert ui.screen.name == "closed"


def fake_program(path, log):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "${{0##*/}} $*" >> "{log}"\ndirname "$0"\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("system", ["darwin", "linux", "win32"])
def test_the_shortcut_starts_this_python_whatever_its_path(system, tmp_path, monkeypatch):
    python = fake_program(tmp_path / "José's 100% $HOME" / "python", log := tmp_path / "log")
    monkeypatch.setattr("snapref.setup.shortcut.user_desktop_path", lambda: tmp_path)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(sys, "platform", system)
    shortcut = make_shortcut()
    if system == "win32":
        text = shortcut.read_text(encoding="utf-8")
        assert text.index("chcp 65001") < text.index(f'"{str(python).replace("%", "%%")}" -P -m snapref')
        return
    command = [shortcut]
    if system == "linux":
        (entry := configparser.ConfigParser()).read(shortcut, encoding="utf-8")
        command = shlex.split(entry["Desktop Entry"]["Exec"].replace("\\\\$", "$"))
    subprocess.run(command, check=True)
    assert log.read_text() == "python -P -m snapref\n"


def test_the_one_line_installs_this_folder_and_opens_it(tmp_path):
    for name in "uv", "snapref":
        fake_program(tmp_path / "bin" / name, log := tmp_path / "log")
    subprocess.run(["sh", ROOT / "install.sh"], env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "HOME": ""}, check=True)
    install, _, opened = log.read_text().splitlines()
    assert install.startswith("uv tool install")
    assert (install.endswith(str(ROOT.resolve())), opened) == (True, "snapref ")
