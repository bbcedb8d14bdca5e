"""Generated covers. A seed picks a design, a palette and a typeface, and varies the design.

The artwork is an SVG without words, so it is served with no query and cached for good. The page
sets the title over it.
"""

from random import Random
from typing import NamedTuple
from zlib import crc32

from segue.pages.sleeves.designs import DESIGNS
from segue.pages.sleeves.palettes import PALETTES, Palette

TYPEFACES = "serif", "poster", "italic", "typed", "spaced"


class Sleeve(NamedTuple):
    seed: int

    @classmethod
    def of(cls, key: str) -> "Sleeve":
        return cls(crc32(key.encode()))

    @property
    def palette(self) -> Palette:
        return PALETTES[self.seed % len(PALETTES)]

    @property
    def lettering(self) -> str:
        """The CSS classes of the title."""
        typeface = TYPEFACES[(self.seed >> 20) % len(TYPEFACES)]
        return f"{typeface} {'on-dark' if self.palette.dark else 'on-light'}"

    def svg(self) -> str:
        chance = Random(self.seed)
        draw = chance.choice(DESIGNS)
        ground, inks = self.palette.ground, self.palette.inks.split()
        shapes = "".join(draw(chance, ground, inks[:: chance.choice([1, -1])]))
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
            f'<path d="M0 0h100v100H0z" fill="{ground}"/>{shapes}</svg>'
        )
