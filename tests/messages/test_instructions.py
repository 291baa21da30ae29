import pytest

from snapref.messages import how_to_play
from snapref.rules import LITTLE_ONES, Game, Rules
from tests.rules.script import make


@pytest.mark.parametrize(
    ("game", "said", "unsaid"),
    [
        (make(), "Snap Pot!", "last chance"),
        (make(call="noise", match="ten"), "s: dog (woof)", "same number"),
        (make(piles="single", say_snap=False), "top two cards", "shout"),
        (make("slapjack", sandwiches=True, minutes=5), "After 5 minutes", "in a row"),
        (make("slapjack", **LITTLE_ONES), "only gets a warning", "whoever played it"),
    ],
)
def test_how_to_play_follows_the_settings(game, said, unsaid):
    text = " ".join(how_to_play(game))
    assert said in text
    assert unsaid not in text


@pytest.mark.parametrize("rules", [{}, {"call": "noise"}, {"piles": "single"}, {"piles": "single", "slap": False}])
def test_nobody_is_told_to_shout_at_a_table_of_buzzers(rules):
    game = Game("snap", ("north", "south"), rules=Rules(**rules))
    text = " ".join(how_to_play(game, game.players))
    assert "shout" not in text
    assert ("press your buzzer" in text) == bool(game.words)
    assert ("south can press their buzzer" in " ".join(how_to_play(game, ["south"]))) == bool(game.words)
