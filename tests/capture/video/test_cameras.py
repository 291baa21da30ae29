"""Webcams, through a stand-in for the driver that misbehaves as real ones are reported to."""

import os
import sys
import threading
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import pytest

from snapref.capture import LiveSource, list_cameras
from snapref.capture.video import camera_reader, cameras
from snapref.screen.server.address import Address
from snapref.screen.ui_loop import UiLoop
from tests.capture.mac import ALLOWED, DENIED, Mac
from tests.capture.rigs import grainy, until, wait_for, wait_for_fault, wait_for_recovery
from vision.frame import Frame


class Driver:
    def __init__(self, folder):
        self.folder = folder
        self.cameras = {0: "Integrated Camera", 2: "HD Pro Webcam C920"}
        self.opens = self.reads = True
        self.opened = []
        self.flowing = threading.Event()
        self.flowing.set()

    def enumerate(self, backend):
        for index, name in self.cameras.items():
            (path := self.folder / f"video{index}").touch()
            yield SimpleNamespace(index=index, name=name, path=str(path))

    def open(self, index, backend, settings=()):
        self.opened.append(Capture(self, index, backend))
        self.opened[-1].settings.update(zip(settings[::2], settings[1::2], strict=True))
        return self.opened[-1]


class Capture:
    def __init__(self, driver, index, backend):
        self.driver, self.index, self.backend = driver, index, backend
        self.starts = 1
        self.settings, self.count, self.hung, self.released = {}, 0, False, False

    def isOpened(self):  # noqa: N802
        return self.driver.opens

    def set(self, key, value):
        self.settings[key] = value
        self.starts += 1

    def get(self, key):
        return self.settings.get(key, 0)

    def grab(self):
        self.driver.flowing.wait()
        time.sleep(1 / 30)
        self.count += not self.hung
        return self.driver.reads and self.index in self.driver.cameras

    def retrieve(self):
        return True, grainy(self.count)

    def release(self):
        self.released = True


@pytest.fixture
def driver(tmp_path, monkeypatch):
    driver = Driver(tmp_path)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", driver.enumerate)
    monkeypatch.setattr(cv2, "VideoCapture", driver.open)
    monkeypatch.setattr(camera_reader, "_WARM_UP_S", 1.5)
    return driver


def opened(camera=None, **options):
    live = LiveSource(camera, mics=(), **options)
    wait_for(live, lambda event: isinstance(event, Frame))
    return live


def test_the_camera_over_the_table_is_listed_first_and_twins_are_told_apart(driver):
    driver.cameras[4] = "HD Pro Webcam C920"
    assert list_cameras() == ["HD Pro Webcam C920", "HD Pro Webcam C920 (2)", "Integrated Camera"]


@pytest.mark.parametrize(("wanted", "index"), [(None, 2), ("0", 0), ("c920", 2), (" Integrated Camera ", 0)])
def test_a_camera_is_chosen_by_number_or_name(driver, wanted, index):
    with opened(wanted) as live:
        assert live.status().camera == driver.cameras[index]
    assert driver.opened[-1].index == index
    assert driver.opened[-1].released


@pytest.mark.parametrize(("sharp", "height"), [(False, 720), (True, 1080)])
def test_it_asks_for_mjpg_and_takes_the_size_that_it_gets(driver, sharp, height):
    with opened(sharp=sharp) as live:
        assert (live.frame.width, live.frame.height) == (320, 180)
    asked = driver.opened[-1].settings
    assert asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert asked[cv2.CAP_PROP_FRAME_HEIGHT] == height
    assert not {cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS} & set(asked)


def test_an_unknown_name_lists_the_cameras_there_are(driver):
    with LiveSource("Brio", mics=()) as live:
        assert "HD Pro Webcam C920; Integrated Camera" in wait_for_fault(live, "missing").remedy


@pytest.mark.parametrize(
    ("system", "allowed", "fails", "kind", "remedy"),
    [
        ("linux", True, "opens", "busy", "video calls"),
        ("linux", False, "opens", "refused", "usermod"),
        ("win32", True, "reads", "busy", "video calls"),
        ("win32", False, "opens", "refused", "desktop apps"),
    ],
)
def test_a_camera_that_will_not_start_is_explained_and_tried_again(
    driver, monkeypatch, system, allowed, fails, kind, remedy
):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(os, "access", lambda *_: allowed)
    monkeypatch.setattr(cameras, "_windows_forbids_cameras", lambda: not allowed)
    setattr(driver, fails, False)
    with LiveSource(mics=()) as live:
        assert remedy in wait_for_fault(live, kind).remedy
        setattr(driver, fails, True)
        wait_for_recovery(live)


def test_windows_other_back_end_is_tried_when_the_first_fails(driver, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(cameras, "_windows_forbids_cameras", lambda: False)
    monkeypatch.setattr(Capture, "isOpened", lambda capture: capture.backend == cv2.CAP_MSMF)
    with opened():
        assert [capture.backend for capture in driver.opened] == [cv2.CAP_DSHOW, cv2.CAP_MSMF]


def test_an_unplugged_camera_is_found_under_its_new_number_and_no_other_stands_in(driver):
    with opened() as live:
        name = driver.cameras.pop(2)
        assert name in wait_for_fault(live, "unplugged").message
        driver.cameras[5] = name
        wait_for_recovery(live)
    assert [capture.index for capture in driver.opened] == [2, 5]


def test_a_camera_that_repeats_then_fails_then_blocks_comes_back(driver):
    with opened() as live:
        driver.opened[-1].hung = True
        wait_for_fault(live, "frozen")
        wait_for_recovery(live)
        until(lambda: len(driver.opened) == 2)
        driver.reads = False
        wait_for_fault(live, "unplugged")
        driver.reads = True
        wait_for_recovery(live)
        driver.flowing.clear()
        wait_for_fault(live, "frozen")
        driver.flowing.set()
        wait_for_recovery(live)


@pytest.mark.parametrize(
    "name", ["HP TrueVision HD Camera", "USB2.0 HD UVC WebCam", "HD Webcam", "Anna's iPhone Camera", "EasyCamera"]
)
def test_a_laptops_camera_or_a_nearby_iphone_comes_after_a_webcam(driver, name):
    driver.cameras = {0: name, 1: "C270 HD Webcam"}
    assert list_cameras() == ["C270 HD Webcam", name]


def test_a_mac_asks_once_and_no_camera_is_started_before_the_answer(driver, monkeypatch):
    mac = Mac(monkeypatch)
    with LiveSource(mics=()) as live:
        assert "Click Allow" in wait_for_fault(live, "asking").remedy
        mac.status = DENIED
        assert "System Settings" in wait_for_fault(live, "refused").remedy
        assert (mac.questions, driver.opened) == (["vide"], [])
        mac.status = ALLOWED
        wait_for_recovery(live)
    assert [capture.index for capture in driver.opened] == [2]


def test_on_a_mac_the_pages_loop_lets_a_replugged_camera_be_found(driver, monkeypatch):
    mac, ui = Mac(monkeypatch, ALLOWED), UiLoop(Address(0))
    with opened() as live:
        name = driver.cameras.pop(2)
        wait_for_fault(live, "unplugged")
        mac.notifications.append(lambda: driver.cameras.update({2: name}))
        ui.soon(ui.quit)
        ui.run()
        wait_for_recovery(live)


def test_direct_show_starts_the_camera_once_and_a_picture_is_stamped_when_it_has_come(driver, monkeypatch):
    clock = [0.0]

    def retrieve(capture):
        clock[0] += 0.04
        return True, grainy(0)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Capture, "retrieve", retrieve)
    assert cameras.Webcam(None, sharp=False).open(lambda: clock[0]).take()[0] == 0.04
    assert (driver.opened[0].starts, driver.opened[0].settings[cv2.CAP_PROP_FRAME_HEIGHT]) == (1, 720)


def test_opencv_before_4_13_is_silenced_too(monkeypatch):
    levels = []
    monkeypatch.setattr(cameras, "cv2", SimpleNamespace(utils=SimpleNamespace(), setLogLevel=levels.append))
    cameras.prepare_opencv()
    assert levels == [0]
