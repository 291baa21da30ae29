from snapref.engine.timing import TimingStats
from snapref.rules import Call, Ruling, Slap


def test_a_slap_is_timed_from_its_impact_and_a_call_from_the_end_of_its_last_word():
    timing = TimingStats()
    timing.said([Slap(1.0, "north", id=1), Ruling(1.0, "win", "north", 2, claims=(1,))], at=1.15)
    timing.heard(5.0, 5.6)
    timing.said([Call(5.0, "north", id=2), Ruling(5.0, "miscall", "north", 1, claims=(2,))], at=6.0)
    assert (timing.summary()["ruling_ms_p50"], timing.summary()["ruling_ms_p95"]) == (150, 400)


def test_work_per_frame():
    timing = TimingStats()
    for ms in range(1, 101):
        timing.worked(ms / 1000)
    summary = timing.summary()
    assert (summary["frames"], summary["frame_ms_p50"], summary["frame_ms_p99"]) == (100, 50, 99)
