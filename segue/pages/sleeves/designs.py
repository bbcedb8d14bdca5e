"""The artwork of generated covers, on a square of 100. The top third is left for the title."""

from collections.abc import Callable, Iterator
from itertools import product
from math import cos, exp, hypot, pi, sin, tau
from random import Random

Shapes = Iterator[str]
Inks = list[str]


def rings(chance: Random, ground: str, inks: Inks) -> Shapes:
    x, y, radius = chance.choice([(50, 100, 62), (100, 100, 66), (0, 100, 66), (50, 65, 29)])
    count = chance.choice([4, 5, 8])
    for ring in range(count):
        yield _disc(x, y, radius * (1 - ring / (count + 1)), inks[ring % 4])
    yield _disc(x, y, radius / (count + 1), ground)


def sunset(chance: Random, ground: str, inks: Inks) -> Shapes:
    x, horizon = chance.choice([32, 50, 68]), chance.uniform(66, 72)
    yield _disc(x, horizon - 5, 25, inks[2])
    yield _fill(f"M0 {horizon:.1f}h100V100H0z", inks[0])
    for ripple in range(7):
        half, y = chance.uniform(19, 25) - 2.8 * ripple, horizon + 2.5 + 3.8 * ripple
        yield _line(f"M{x - half:.1f} {y:.1f}h{2 * half:.1f}", inks[2 + ripple % 2], 1.7)


def tiles(chance: Random, ground: str, inks: Inks) -> Shapes:
    across, down = chance.choice([(3, 2), (5, 3), (6, 4)])
    size = 100 / across
    motifs = "M-1-1h2a2 2 0 0 1-2 2z", "M-1-1h2l-2 2z", "M-1-1a1 1 0 0 0 2 0zm0 1a1 1 0 0 0 2 0z"
    for column, row in product(range(across), range(down)):
        back, front = chance.sample([ground, *inks], 2)
        centre = f"{(column + 0.5) * size:.2f} {100 - (row + 0.5) * size:.2f}"
        place = f"translate({centre}) scale({size * 0.503:.2f}) rotate({90 * chance.randrange(4)})"
        tile = _fill("M-1-1h2v2h-2z", back) + _fill(chance.choice(motifs), front)
        yield f'<g transform="{place}">{tile}</g>'


def ridges(chance: Random, ground: str, inks: Inks) -> Shapes:
    for row in range(14):
        peaks = [(chance.gauss(50, 13), chance.uniform(2, 6)) for _ in range(3)]
        points = (
            (x, 45 + 3.6 * row - sum(high * exp(-(((x - at) / 5) ** 2)) for at, high in peaks))
            for x in range(8, 93)
        )
        yield _line(_through(points), inks[1 + row // 5], 0.8, ground)


def hills(chance: Random, ground: str, inks: Inks) -> Shapes:
    yield _disc(chance.uniform(25, 78), 49, chance.uniform(8, 13), inks[3])
    for layer, ink in enumerate(inks):
        phase, length = chance.uniform(0, tau), chance.uniform(11, 22)
        points = ((x, 60 + 10 * layer + 6 * sin(phase + x / length)) for x in range(0, 101, 2))
        yield _fill(_through(points) + "V100H0z", ink)


def keys(chance: Random, ground: str, inks: Inks) -> Shapes:
    count = chance.choice([7, 9, 13])
    step = 86 / count
    for key in range(count):
        top, bottom = chance.uniform(36, 62), chance.choice([100, chance.uniform(76, 94)])
        bar = f"M{7 + key * step:.1f} {top:.1f}h{step * 0.78:.1f}V{bottom:.1f}h-{step * 0.78:.1f}z"
        yield _fill(bar, chance.choice(inks))


def halftone(chance: Random, ground: str, inks: Inks) -> Shapes:
    focus_x, focus_y = chance.uniform(20, 80), chance.uniform(60, 90)
    for x, y in product(range(8, 93, 6), range(39, 94, 6)):
        away = min(hypot(x - focus_x, y - focus_y) / 62, 0.99)
        yield _disc(x, y, 3.1 - 2.7 * away, inks[3 - int(away * 4)])


def arches(chance: Random, ground: str, inks: Inks) -> Shapes:
    for x, spring, outer in chance.choice([[(50, 72, 36)], [(30, 62, 24), (70, 78, 24)]]):
        for band, ink in enumerate([*inks, ground]):
            radius = outer * (1 - band / 5)
            curve = f"a{radius:.1f} {radius:.1f} 0 0 1 {2 * radius:.1f} 0"
            yield _fill(f"M{x - radius:.1f} 100V{spring}{curve}V100z", ink)


def eclipse(chance: Random, ground: str, inks: Inks) -> Shapes:
    radius, tilt = chance.uniform(19, 23), chance.uniform(-5, 5)
    for place, ink in enumerate(inks):
        yield _disc(50 + (place - 1.5) * 14, 65 + (place - 1.5) * tilt, radius, ink)


def ribbon(chance: Random, ground: str, inks: Inks) -> Shapes:
    turn, top = chance.uniform(25, 55), chance.uniform(40, 48)
    for band, ink in enumerate(inks):
        radius = 36 - 7 * band
        bend = f"a{radius} {radius} 0 0 1 {radius} {radius}"
        yield _line(f"M-5 {top + 7 * band:.1f}H{turn:.1f}{bend}V105", ink, 7.2)


def rays(chance: Random, ground: str, inks: Inks) -> Shapes:
    count, x = chance.choice([9, 13, 17]), chance.choice([30, 50, 70])
    for ray in range(count):
        edges = (pi * (ray + side) / count for side in (0, 1))
        tips = [(x + 200 * cos(angle), 100 - 200 * sin(angle)) for angle in edges]
        yield _fill(_through(iter([(x, 100), *tips])) + "z", inks[ray % 2])
    yield _fill("M0 0h100v36H0z", ground)
    yield _disc(x, 100, 24, inks[3])
    yield _disc(x, 100, 15, inks[2])


def spirograph(chance: Random, ground: str, inks: Inks) -> Shapes:
    petals, turns = chance.choice([(11, 4), (13, 5), (17, 7), (19, 6), (23, 9)])
    x, depth = chance.choice([50, 64]), chance.uniform(8, 12)
    yield _disc(x, 65, 30, inks[0])
    points = (
        (
            x + (27 - depth) * cos(turns * angle) + depth * cos((petals - turns) * angle),
            65 + (27 - depth) * sin(turns * angle) - depth * sin((petals - turns) * angle),
        )
        for angle in (tau * step / 600 for step in range(601))
    )
    yield _line(_through(points), inks[3], 0.6)


def peaks(chance: Random, ground: str, inks: Inks) -> Shapes:
    yield _disc(chance.choice([18, 82]), 45, 7, inks[2])
    for layer, x in enumerate(chance.sample([22, 50, 78], 3)):
        top = 42 + 13 * layer + chance.uniform(-3, 3)
        yield _fill(f"M{x} {top:.1f}l52 64h-104z", inks[layer])
        yield _fill(f"M{x} {top:.1f}l52 64h-44z", inks[layer + 1])


DESIGNS: list[Callable[[Random, str, Inks], Shapes]] = [
    *(rings, sunset, tiles, ridges, hills, keys, halftone),
    *(arches, eclipse, ribbon, rays, spirograph, peaks),
]


def _disc(x: float, y: float, radius: float, ink: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{ink}"/>'


def _fill(path: str, ink: str) -> str:
    return f'<path d="{path}" fill="{ink}"/>'


def _line(path: str, ink: str, width: float, fill: str = "none") -> str:
    return f'<path d="{path}" fill="{fill}" stroke="{ink}" stroke-width="{width}"/>'


def _through(points: Iterator[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
