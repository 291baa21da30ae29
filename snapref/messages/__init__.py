"""The referee's English: rulings and notices, the house rules and how to play.

The rules give codes. Whatever shows a ruling or notice to people, or writes it to a log, first calls `in_english`.
"""

from snapref.messages.instructions import how_to_play, title
from snapref.messages.phrases import listed, some_cards
from snapref.messages.sentences import in_english, sentence
from snapref.messages.settings import SETTING_LABELS, SettingLabel

__all__ = ["SETTING_LABELS", "SettingLabel", "how_to_play", "in_english", "listed", "sentence", "some_cards", "title"]
