"""The colours of generated covers."""

from typing import NamedTuple


class Palette(NamedTuple):
    ground: str
    inks: str  # Four colours, in an order that reads as a gradient.
    dark: bool  # Whether the ground needs pale lettering.


PALETTES = [
    Palette("#f1e6cf", "#eeb23e #e0702f #b5362a #3d2a2b", False),
    Palette("#14243c", "#2c5a7d #4f9bb0 #f0d9a8 #ec7f4c", True),
    Palette("#e9b8ad", "#fbeedd #dd6b4d #9c2f3b #2c2a4a", False),
    Palette("#1b1a1c", "#f2ead8 #f0b429 #e2502c #8a2b2b", True),
    Palette("#e8b53a", "#fbf0d5 #dc6b2f #27605c #1f2326", False),
    Palette("#1d4038", "#3f7a5c #9cbb87 #f2e4bd #e59a52", True),
    Palette("#c9dbd8", "#fbf6e9 #6aa5a4 #235d6b #e15a3c", False),
    Palette("#c23b22", "#f7e6c4 #f2a541 #7a1f1c #221a1d", True),
    Palette("#2b1d42", "#5c3a82 #b5508f #f0837a #fbd38d", True),
    Palette("#f4f0e6", "#f0c23b #df3e2c #1f4fa0 #1b1b1f", False),
    Palette("#2140a3", "#111c52 #6f9be8 #f6efdf #ff8f70", True),
    Palette("#d7d2a8", "#f7f1dc #a2a45a #55683a #2a3326", False),
    Palette("#4a1f28", "#8d3140 #d3664f #edb183 #f8ead2", True),
    Palette("#cfc3e3", "#fdf3e1 #f29c6b #7a5bb0 #2f2760", False),
    Palette("#0f5c63", "#0a3440 #3aa398 #f3e3b5 #f2a03d", True),
    Palette("#ee8a4e", "#fde7c3 #c9452c #6d2437 #25203a", False),
    Palette("#25282c", "#4b535b #8e9aa0 #e9e6dc #c8e04a", True),
    Palette("#dedad2", "#fbfaf6 #a39e95 #d93a26 #232221", False),
    Palette("#9cc5e0", "#fdf6e4 #f4c04e #2f6fab #16304f", False),
]
