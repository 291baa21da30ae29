import cv2
import pytest

from snapref.setup.steps.camera import CameraStep, judge_angle, judge_camera
from tests.screen.puppet import CARD_PX, HEIGHT, WIDTH
from training.sim.film import Film
from training.sim.options import Options
from vision.frame import Frame


def show(step, image, start):
    for number in range(30):
        step.see(frame := Frame.of(start + number / 30, image))
        if number % 10 == 9:
            step.look(frame)


def test_the_gauges_say_what_is_wrong_with_the_picture(puppet, perform, reader):
    step = CameraStep(reader)
    perform(step)
    assert judge_camera(step.report, 0)[0].status == "skipped"
    puppet.lay("8D", (0.5, 0.5))
    perform(step)
    assert [gauge.status for gauge in judge_camera(step.report, 30)] == ["ok"] * 3
    assert [card.name for card in step.report.cards] == ["8D"]

    show(step, puppet.frame.small(600, 338) // 5, start=10)
    size, light, rate = judge_camera(step.report, 15)
    assert (size.status != "ok", light.status, rate.status) == (True, "problem", "warning")
    assert "lamp" in light.remedy


def test_the_card_is_measured_again_wherever_the_camera_is_moved_to(puppet, perform, reader):
    step = CameraStep(reader)
    puppet.lay("KC", (0.5, 0.5))
    perform(step)
    for number, zoom in enumerate([3.0, 0.7, 1.5, 1.2, 1.0], 1):
        view = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 10 * number, zoom)
        show(
            step,
            cv2.warpAffine(puppet.frame.image, view, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE),
            10 * number,
        )
        assert [card.name for card in step.report.cards] == ["KC"]
        assert step.report.card_px == pytest.approx(CARD_PX * zoom, rel=0.08)


@pytest.mark.parametrize(
    ("tilt", "said", "grade"), [(0, "From above", "ok"), (62, "Low", "ok"), (75, "Very low", "warning")]
)
def test_the_angle_is_measured_from_one_card(reader, tilt, said, grade):
    film, step = Film(Options(tilt=tilt, players=3, seconds=0, top="baize")), CameraStep(reader)
    assert judge_angle(step.report).status == "skipped"
    step.look(film.frame_at(0.1))  # the card that is left over from the deal lies in the middle
    angle = judge_angle(step.report)
    assert angle.message.startswith(said) and angle.status == grade
    assert step.report.tilt == pytest.approx(tilt, abs=6)


def test_a_card_that_was_taken_away_is_no_longer_shown(puppet, perform, reader):
    step = CameraStep(reader)
    puppet.lay("8D", (0.5, 0.5))
    perform(step)
    assert step.report.centre == pytest.approx((0.5, 0.5), abs=0.01)
    puppet.clear()
    perform(step)
    assert step.report.cards == ()


def test_a_card_with_no_rank_is_measured_and_points_to_learning_the_deck(puppet, perform, reader):
    step = CameraStep(reader)
    puppet.lay("joker", (0.5, 0.5))
    perform(step)
    assert step.report.card_px == pytest.approx(CARD_PX, rel=0.08)
    assert "teach me this deck" in judge_camera(step.report, 30)[0].remedy
