"""The words with which a form offers each house rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class SettingLabel:
    """What one house rule is called, what it does, and for a choice the words for each value."""

    title: str
    description: str
    choices: Mapping[str, str] = field(default_factory=dict)


SETTING_LABELS: Mapping[str, SettingLabel] = {
    "piles": SettingLabel(
        "Piles",
        "Where the cards are flipped.",
        {"own": "Everybody has their own pile, and shouts", "single": "One pile in the middle, which is slapped"},
    ),
    "cards": SettingLabel(
        "Cards",
        "I notice a picture deck by myself. Choose it here if I mistake its pictures for numbers.",
        {"ranks": "Ordinary playing cards", "pictures": "A picture deck, such as animals"},
    ),
    "match": SettingLabel(
        "What matches",
        "Which two cards make a match.",
        {
            "rank": "Two of the same number or picture",
            "ten": "Two that add up to 10 (take out the Jacks, Queens and Kings; an ace is 1)",
        },
    ),
    "call": SettingLabel(
        "What to shout",
        "Menagerie swaps the shout for a pair for animals or their noises.",
        {
            "snap": "Snap!",
            "animal": "The animal of the player who flipped the newer card",
            "noise": "The noise of that player's animal",
            "both_noises": "The noises of both players' animals",
        },
    ),
    "animals": SettingLabel("Animals", "Each player's animal, on the screen and in Menagerie."),
    "last_chance": SettingLabel(
        "Last chance", "A player with no cards left may still call, and win their way back in."
    ),
    "turn_over": SettingLabel(
        "Turning over",
        "When a player who has flipped every card turns their pile over.",
        {"at_once": "Straight away", "on_turn": "When their turn comes round again"},
    ),
    "slap": SettingLabel("Slap", "The pile is won by a slap. Without this, it is won by a shout alone."),
    "say_snap": SettingLabel("Shout as well", "A slap counts only with a shout of Snap!"),
    "doubles": SettingLabel("Doubles", "Slap two cards in a row of the same number or picture."),
    "sandwiches": SettingLabel("Sandwiches", "Slap two of the same with one card between them."),
    "top_bottom": SettingLabel("Top and bottom", "Slap a card that is the same as the first card of the pile."),
    "tens": SettingLabel("Tens", "Slap two cards in a row that add up to 10. An ace is 1."),
    "marriage": SettingLabel("Marriage", "Slap a King and a Queen in a row, in either order."),
    "runs": SettingLabel("Runs", "Slap four cards in a row that go up or down by one."),
    "burn": SettingLabel("Cards to burn", "How many cards a wrong slap costs. They go face down under the pile."),
    "counting": SettingLabel("Counting", "Count ace, 2, 3 as you flip, and also slap a card that fits the count."),
    "penalty": SettingLabel(
        "Wrong slaps",
        "What a wrong slap costs.",
        {"one": "One card", "underneath": "As many cards as lie under the slapped one"},
    ),
    "minutes": SettingLabel("Time limit", "When the minutes are up, whoever has the most cards wins."),
    "warn_only": SettingLabel("Only warn", "A wrong call or slap gets a warning, and costs nothing."),
    "handicap_ms": SettingLabel(
        "Handicap", "Milliseconds added to a quick player's time, only to decide who was first."
    ),
    "ages": SettingLabel("Ages", "The younger a child is, the bigger their head start."),
    "auto_handicap": SettingLabel(
        "Keep it close", "I time everybody as you play, and give the slower players a head start."
    ),
    "robot": SettingLabel(
        "Robot",
        "A robot races you. It holds no cards.",
        {
            "none": "No robot",
            "follow": "Just like you",
            "sleepy": "Sleepy",
            "steady": "Steady",
            "quick": "Quick",
            "lightning": "Lightning",
        },
    ),
    "points": SettingLabel("Matches to win", "How many matches win a game of one player against the robot."),
    "robot_seed": SettingLabel("Robot's luck", "The same number gives the robot the same luck, card for card."),
    "deck": SettingLabel("Cards in the deck", "More than 52 with extra Jacks; fewer if some are lost."),
    "tie_ms": SettingLabel("Dead heat", "Claims within this many milliseconds of the first are level with it."),
    "race_ms": SettingLabel(
        "Same race", "Claims within this many milliseconds of the first are only slower, not wrong."
    ),
    "late_ms": SettingLabel(
        "Just too late", "A claim within this many milliseconds of a match being covered costs nothing."
    ),
    "early_ms": SettingLabel(
        "Seen in the air", "A call within this many milliseconds before a card lands is for that card."
    ),
    "grace_ms": SettingLabel(
        "Time to steal", "How many milliseconds there are to slap a match on the last card of a challenge."
    ),
}
