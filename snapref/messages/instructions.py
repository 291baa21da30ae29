"""A game's rules in a few sentences, with what the referee asks for but does not enforce (D5)."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from snapref.messages.phrases import listed, some_cards
from snapref.rules import NOISES, Game

_TAKE_CARE = "Keep the pile tidy, slap gently, and do not hover."
_TRIBUTE = (
    "After a Jack the next player must pay 1 card; after a Queen 2, a King 3, and an ace 4.",
    "If they turn up one of those four, the player after them must pay instead. If not, its player wins the pile.",
)
_BY_BUZZER = (
    (r"If you shout", "If you buzz"),
    (r"shout .*?(?= to win)", "press your buzzer"),
)
_PATTERNS = {
    "doubles": "two of the same in a row",
    "sandwiches": "two of the same with one card between",
    "top_bottom": "a card that is the same as the first of the pile",
    "tens": "two that add up to 10",
    "marriage": "a King with a Queen",
    "runs": "a run of four",
}


class GameLabel(NamedTuple):
    """What a game is called, and what it is in one line."""

    title: str
    line: str
    also_called: tuple[str, ...]


GAME_LABELS: Mapping[str, GameLabel] = {
    "own": GameLabel("Snap", "A pile each. Two cards match? Shout first!", ("Menagerie", "Animal Snap")),
    "single": GameLabel("One-pile Snap", "Two the same in a row? Be first!", ("Easy Snap", "British Snap")),
    "slapjack": GameLabel("Slapjack", "See a Jack? Slap it first!", ("Slaps",)),
    "ratscrew": GameLabel(
        "Egyptian Ratscrew",
        "Pay for court cards. Slap doubles and sandwiches!",
        ("Egyptian Slap Rat", "Snaps", "Egyptian War", "ERS"),
    ),
    "beggar": GameLabel(
        "Beggar-My-Neighbour", "Pay for court cards. No hurry!", ("Strip Jack Naked", "Beat Your Neighbour")
    ),
}
"""By variant."""


def title(game: Game) -> str:
    """The game's name as players know it."""
    name = "Menagerie" if game.menagerie else GAME_LABELS[game.variant].title
    return f"{name}, adding to 10" if game.adds_to_ten else name


def how_to_play(game: Game, buzzers: Collection[str] = ()) -> list[str]:
    """Returns the sentences that teach this game. They hold the call words, so they must not be spoken in play.

    `buzzers` are the players who press a buzzer in place of calling.
    """
    sentences = _by_calling(game)
    pressing = [name for name in game.players if name in buzzers] if game.words else []
    if len(pressing) == len(game.players):
        for shouting, buzzing in _BY_BUZZER:
            sentences = [re.sub(shouting, buzzing, sentence) for sentence in sentences]
    elif pressing:
        sentences.insert(-1, f"In place of shouting, {listed(pressing)} can press their buzzer.")
    return sentences


def _by_calling(game: Game) -> list[str]:
    spare = "Jokers, Jacks, Queens and Kings" if game.adds_to_ten else "Jokers"
    where = "your own pile" if game.own_piles else "the pile in the middle"
    play = {
        "own": _own_pile_snap,
        "single": _single_pile_snap,
        "slapjack": _slapjack,
        "ratscrew": _ratscrew,
        "beggar": _beggar,
    }[game.variant](game)
    minutes = game.rules.minutes
    if game.solo:
        return [
            f"Take out the {spare}, and shuffle. You hold the whole deck, and flip every card onto one pile.",
            *play,
            "The robot races you. It takes no cards, so when it wins, just flip on.",
            "A mistake only gets a warning." if game.rules.warn_only else "A mistake costs a card and a match.",
            f"The first to win {game.rules.points} match{'es' * (game.rules.points != 1)} wins the game.",
        ]
    return [
        "Shuffle, and deal the cards face down."
        if _has_pictures(game)
        else f"Take out the {spare}, shuffle, and deal the cards face down.",
        f"Take turns to flip one card onto {where}. Flip away from yourself, with no peeking.",
        *play,
        *(["The robot races you too. It holds no cards, and a match that it wins goes to nobody."] * bool(game.robot)),
        *(_mistakes_and_chances(game) if game.variant_rules.claim_types else []),
        f"After {minutes:g} minute{'s' * (minutes != 1)}, the most cards win."
        if minutes
        else "The last player in wins.",
    ]


def _has_pictures(game: Game) -> bool:
    return game.rules.cards == "pictures"


def _two_cards(game: Game) -> str:
    if _has_pictures(game):
        return "show the same picture"
    return "add up to 10" if game.adds_to_ten else "are the same number or picture"


def _own_pile_snap(game: Game) -> list[str]:
    shout = {
        "snap": '"Snap!"',
        "animal": "the animal of the player who flipped the newer card",
        "noise": "the animal noise of the player who flipped the newer card",
        "both_noises": "the animal noises of both players",
    }[game.rules.call]
    animals = [
        f"{player}: {animal}" + ("" if game.rules.call == "animal" else f" ({NOISES.get(animal)})")
        for player, animal in game.animals.items()
    ]
    return [
        f"When two top cards {_two_cards(game)}, be first to shout {shout} to win both piles.",
        *([f"The animals are {listed(animals)}."] if game.menagerie else []),
        'A tie puts both piles in a pot. When a card matches a pot, shout "Snap Pot!" to win it.',
        "When your deck runs out, turn your pile over to make a new one.",
    ]


def _single_pile_snap(game: Game) -> list[str]:
    if game.by_shout:
        return [f'When the top two cards {_two_cards(game)}, be first to shout "Snap!" to win the pile.']
    shout = ' and shout "Snap!"' if game.slaps_need_the_word else ""
    return [f"When the top two cards {_two_cards(game)}, slap the pile{shout} to win it.", _TAKE_CARE]


def _slapjack(game: Game) -> list[str]:
    extras = (
        (game.rules.doubles, "Slap two of the same in a row, too."),
        (game.rules.sandwiches, "Slap two of the same with one card between them, too."),
        (game.rules.counting, "Count aloud as you flip: ace, 2, 3 and on. Slap a card that fits the count, too."),
    )
    jack = "Be first to slap a Jack to win the pile, then shuffle it into your deck."
    if _has_pictures(game):
        jack = "First show me the picture to slap: lay it in the middle. When it next lands, be first to slap the pile."
    return [jack, *(sentence for wanted, sentence in extras if wanted), _TAKE_CARE]


def _ratscrew(game: Game) -> list[str]:
    patterns = [words for setting, words in _PATTERNS.items() if game.setting(setting)]
    slaps = [f"At any time, be first to slap {listed(patterns, 'or')} to win the pile.", _TAKE_CARE]
    return [*_TRIBUTE, *(slaps if patterns else [])]


def _beggar(game: Game) -> list[str]:
    return [*_TRIBUTE, "Turn a pile that you win face down, and put it under your deck. Do not shuffle it."]


def _mistakes_and_chances(game: Game) -> list[str]:
    chance = "With no cards left, you have a last chance to win your way back in."
    return [_mistake(game), *([chance] if game.has_last_chance else [])]


def _mistake(game: Game) -> str:
    if game.rules.warn_only:
        return "A mistake only gets a warning."
    if game.own_piles:
        return "If you shout when nothing matches, your pile becomes a pot."
    if game.variant == "ratscrew":
        return f"If you slap when there is nothing to slap, put {some_cards(game.rules.burn)} face down under the pile."
    cost = "a card" if game.rules.penalty == "one" else "as many cards as lie under it"
    return (
        f"If you {'shout at' if game.by_shout else 'slap'} the wrong card, give {cost}, unseen, to whoever played it."
    )
