"""The discovery section, and the geometry of its map. The template draws that as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.discovered import Discovered, FoundClass, Term
from bootstrap.report.overview import COLOURS

TERMS = 120
WIDTH, HEIGHT = 1000, 480  # before the circles are pushed apart
SMALLEST, LARGEST, GAP = 36, 80, 4
LETTER, LINE = 6.2, 22  # the room that a letter takes, and the radius that a line of text needs
PUSHES = 300


@dataclass(frozen=True)
class Bubble:
    of: FoundClass
    x: float
    y: float
    radius: float
    colour: int
    lines: Sequence[str]  # its name, then as many members as fit


@dataclass(frozen=True)
class Section:
    found: Discovered
    terms: Sequence[Term]
    bubbles: Sequence[Bubble] = ()
    view: Sequence[float] = ()


def discovery(found: Discovered) -> Section:
    if not found.classes:
        return Section(found, found.terms[:TERMS])
    sizes = np.array([len(one.members) for one in found.classes])
    radii = (SMALLEST + (LARGEST - SMALLEST) * np.sqrt(sizes / sizes.max())).round()
    places = np.array([one.place for one in found.classes])
    # Neighbours on the map share a colour.
    colours = ((np.arctan2(*places.T) / (2 * np.pi) % 1) * COLOURS).astype(int) % COLOURS
    places = _apart(places / np.maximum(np.ptp(places, axis=0), 1e-9) * (WIDTH, HEIGHT), radii).round()
    bubbles = [
        Bubble(one, x, y, radius, colour, _lines(one, radius))
        for one, (x, y), radius, colour in zip(
            found.classes, places.tolist(), radii.tolist(), colours.tolist(), strict=True
        )
    ]
    reach = radii[:, None] + 3 * GAP
    low, high = (places - reach).min(axis=0), (places + reach).max(axis=0)
    size = np.maximum(high - low, (WIDTH, 0))
    return Section(found, found.terms[:TERMS], bubbles, [*((low + high - size) / 2).tolist(), *size.tolist()])


def _apart(places: Floats, radii: Floats) -> Floats:
    """Push overlapping circles away from each other."""
    places = places + np.random.default_rng(0).normal(size=places.shape)  # two at one point have no direction
    needed = (radii[:, None] + radii + GAP) * (1 - np.eye(len(radii)))
    for _ in range(PUSHES):
        offsets = places[:, None] - places
        distance = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        places = places + (offsets * (np.maximum(needed - distance, 0) / distance)[..., None]).sum(axis=1) / 2
    return places


def _lines(one: FoundClass, radius: float) -> list[str]:
    room = int(1.7 * radius / LETTER)
    members = [
        member for member in one.seeds if len(member) <= room and member.casefold() != one.name.casefold()
    ]
    name = one.name if len(one.name) <= room else f"{one.name[: room - 1]}…"
    return [name, *members[: int(radius / LINE)]]
