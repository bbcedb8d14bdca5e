"""What an import did, or why it did nothing."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from catalog.models.jobs import JobError

MOST_PROBLEMS = 10_000
"""How many bad cells a report lists. It counts them all."""

SUBJECTS = ("artists", "albums", "songs", "tags", "tag weights", "listeners", "ratings", "plays")


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    column: str
    value: str | None
    message: str
    unit: str = "row"

    def __str__(self) -> str:
        place = [self.file, f"{self.unit} {self.line}", self.column and f"column {self.column}"]
        value = "" if self.value is None else f"“{self.value}” "
        return printable(f"{', '.join(filter(None, place))}: {value}{self.message}")


@dataclass
class Counts:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0  # Or hidden, for items.


@dataclass
class FileReport:
    name: str
    rows: int
    used: list[tuple[str, str]]  # The file's name for each column, and ours.
    ignored: list[str]
    notes: list[str]

    def used_in_words(self) -> str:
        return ", ".join(ours if name == ours else f"{name} → {ours}" for name, ours in self.used)


@dataclass
class Report:
    dry_run: bool = False
    files: list[FileReport] = field(default_factory=list)
    counts: dict[str, Counts] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    bad_rows: int = 0

    def count(
        self, subject: str, added: int = 0, changed: int = 0, unchanged: int = 0, removed: int = 0
    ) -> None:
        if added or changed or unchanged or removed:
            counts = self.counts.setdefault(subject, Counts())
            counts.added += added
            counts.changed += changed
            counts.unchanged += unchanged
            counts.removed += removed

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(
            stored["dry_run"],
            [FileReport(**file) for file in stored["files"]],
            {subject: Counts(**counts) for subject, counts in stored["counts"].items()},
            [Problem(**problem) for problem in stored["problems"]],
            stored["bad_rows"],
        )

    def ordered_counts(self) -> list[tuple[str, Counts]]:
        order = dict.fromkeys([*SUBJECTS, *self.counts])
        return [(subject, self.counts[subject]) for subject in order if subject in self.counts]

    def lines(self) -> Iterator[str]:
        """The report as a terminal shows it."""
        for file in self.files:
            yield printable(f"{file.name}: {rows_in_words(file.rows)}")
            yield printable(f"  used: {file.used_in_words() or 'nothing'}")
            if file.ignored:
                yield printable(f"  ignored: {', '.join(file.ignored)}")
            yield from (printable(f"  {note}") for note in file.notes)
        yield ""
        for subject, counts in self.ordered_counts():
            gone = "hidden" if subject in ("albums", "songs") else "removed"
            yield (
                f"{subject}: {counts.added:,} added, {counts.changed:,} changed, "
                f"{counts.unchanged:,} unchanged"
                + (f", {counts.removed:,} {gone}" if counts.removed else "")
            )
        if self.bad_rows:
            yield f"\nSkipped {rows_in_words(self.bad_rows)}:"
            yield from self.problem_lines(MOST_PROBLEMS)
        if self.dry_run:
            yield "\nThis was a dry run, so nothing was changed."

    def problem_lines(self, most: int) -> Iterator[str]:
        shown = self.problems[:most]
        yield from (f"  {problem}" for problem in shown)
        if more := self.bad_rows - len({(problem.file, problem.line) for problem in shown}):
            yield f"  and {more:,} more"


class UnreadableError(JobError):
    """A whole file cannot be read. The message goes on from the file's name."""


class BadRowsError(JobError):
    """Some rows are bad, so nothing was written."""

    def __init__(self, report: Report, advice: str = "") -> None:
        self.report, self.problems = report, report.problems
        verb = "is" if report.bad_rows == 1 else "are"
        self.summary = f"{rows_in_words(report.bad_rows)} {verb} bad, so nothing was changed."
        super().__init__("\n".join([self.summary, *report.problem_lines(20), advice]).strip())


def rows_in_words(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Text from a file, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
