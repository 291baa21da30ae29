from snapref.hearing import sounds_like_a_call
from snapref.hearing.words.vocabulary import Vocabulary


def test_snap_pool_is_snap_pot():
    assert Vocabulary.of(["Snap", "snap pot"]).longest_call(["snap", "pool", "yes"]) == ("snap", "pot")
    assert ("snap", "pool") in Vocabulary.of(["snap pot"]).spoken


def test_text_that_holds_a_call_is_known():
    assert sounds_like_a_call("Well done, Snappy!", ["snap pot"])
    assert sounds_like_a_call("nay", ["neigh"])
    assert not sounds_like_a_call("North takes the pile", ["snap", "cow"])
