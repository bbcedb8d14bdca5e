"""Plausible names for artists, albums and songs."""

from random import Random
from string import Formatter

from segue.demo.genres import Genre

FIRST_NAMES = [
    *("Ada", "Anouk", "Björn", "Cleo", "Dara", "Emeka", "Inès", "Ivo", "Junie", "Kaito"),
    *("Lio", "Maren", "Nadir", "Odile", "Priya", "Rufus", "Søren", "Tamsin", "Wren", "Zoë"),
]
SURNAMES = [
    *("Aldermoor", "Bellwether", "Castellane", "Dunmarrow", "Eskeland", "Fairlowe", "Galdós"),
    *("Halloway", "Ishimori", "Kestrell", "Lindqvard", "Marchetto", "Okonde", "Pellerin"),
    *("Quillfeather", "Rosenvale", "Szárny", "Thornquist", "Valcourt", "Winterby"),
]
TIMES = ["Dawn", "Dusk", "Noon", "Midnight", "Closing Time", "Low Tide", "First Light"]
PLACES = ["Lisbon", "Tromsø", "Kyoto", "Marseille", "Valparaíso", "Kraków", "Accra", "Halifax"]
TITLES = [
    *["{adjective} {noun}"] * 4,
    *("{noun}", "The {adjective} {noun}", "{noun} at {time}", "{place} {noun}"),
    *("{noun} for {first}", "{noun} and {noun}", "After the {noun}", "{first}’s {noun}"),
]


class Names:
    """Makes up names, and never the same one twice."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.taken: set[str] = set()

    def artist(self, genre: Genre) -> str:
        return self._new(genre, genre.bands)

    def title(self, genre: Genre) -> str:
        return self._new(genre, TITLES)

    def _new(self, genre: Genre, patterns: list[str]) -> str:
        while (name := self._filled(genre, self.random.choice(patterns))) in self.taken:
            pass
        self.taken.add(name)
        return name

    def _filled(self, genre: Genre, pattern: str) -> str:
        choices = {"adjective": genre.adjectives, "noun": genre.nouns, "time": TIMES}
        choices |= {"first": FIRST_NAMES, "surname": SURNAMES, "place": PLACES}
        words = {blank: self.random.sample(choice, 2) for blank, choice in choices.items()}
        return "".join(
            text + (words[blank].pop() if blank else "")
            for text, blank, *_ in Formatter().parse(pattern)
        )
