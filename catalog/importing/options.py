"""What a person may tell an import, on the command line or on the upload page."""

import codecs
import io
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from catalog.models.jobs import JobError

_NUMBER = r"\s*(-?\d{1,9}(?:[.,]\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:-|–|\.\.|to){_NUMBER}")


class Scale(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}"


def scale_in(text: str) -> Scale | None:
    """The scale that a text such as "1-5" names."""
    if found := _RANGE.fullmatch(text):
        scale = Scale(*(float(number.replace(",", ".")) for number in found.groups()))
        return scale if scale.low < scale.high else None
    return None


@dataclass(frozen=True)
class Options:
    """Each is named for its option of `segue import`, and holds what was typed."""

    column: list[str] = field(default_factory=list)
    columns: str = ""
    ignore: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    encoding: str = ""
    scale: str = ""
    weight_scale: str = ""
    listener: str = ""
    skip_bad_rows: bool = False
    dry_run: bool = False
    sync: bool = False
    allow_hiding: bool = False

    def __post_init__(self) -> None:
        for option, text in (("--scale", self.scale), ("--weight-scale", self.weight_scale)):
            if text and not scale_in(text):
                raise JobError(f"{option} takes LOW-HIGH, such as 1-5, and not “{text}”.")
        for pair in self.column:
            if not all(part.strip() for part in pair.partition("=")):
                raise JobError(f"--column takes OURS=THEIRS, such as song=Name, and not “{pair}”.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.codec)
        except (LookupError, ValueError):
            raise JobError(f"“{self.encoding}” is no encoding. Try cp1252 or utf-16.") from None

    @property
    def codec(self) -> str:
        name = codecs.lookup(self.encoding or "utf-8").name
        return "utf-8-sig" if name == "utf-8" else name

    @property
    def renamings(self) -> list[tuple[str, str]]:
        """Our name and the file's, for each `--column`."""
        pairs = (pair.partition("=") for pair in self.column)
        return [(ours.strip(), theirs.strip()) for ours, _, theirs in pairs]

    @property
    def given_header(self) -> list[str]:
        return [name.strip() for name in self.columns.split(",")] if self.columns else []
