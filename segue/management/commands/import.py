# ruff: noqa: N999 (a command is named by its file)
from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.importing.options import Options
from catalog.importing.report import BadRowsError
from catalog.models.jobs import JobError
from segue.management.base import SegueCommand


class Command(SegueCommand):
    help = (
        "Read tables of albums, songs, tags, ratings or plays: CSV, TSV, XLSX, JSON, JSON Lines or "
        "Parquet, gzipped or not, in any order. Importing a file again changes nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", type=Path)
        for option, value, text in (
            ("--column", "OURS=THEIRS", "read the file's column THEIRS as OURS; may be repeated"),
            ("--ignore", "THEIRS", "leave a column out; may be repeated"),
            ("--missing", "WORD", "the file's word for no value, such as NA; may be repeated"),
        ):
            parser.add_argument(option, action="append", default=[], metavar=value, help=text)
        for option, value, text in (
            ("--columns", "A,B,C", "the columns of a file that has no header; - skips one"),
            ("--encoding", "NAME", "of a file that is not UTF-8, such as cp1252"),
            ("--scale", "LOW-HIGH", "what the ratings run over, such as 1-5"),
            ("--weight-scale", "LOW-HIGH", "what the tag weights run over, if not 0-20"),
            ("--listener", "NAME", "whose ratings or plays these are, if the file does not say"),
        ):
            parser.add_argument(option, default="", metavar=value, help=text)
        for option, text in (
            ("--skip-bad-rows", "take the good rows, and list the rest"),
            ("--dry-run", "give the report, and change nothing"),
            ("--sync", "hide the items and remove the imported tags that the files lack"),
            ("--allow-hiding", "let --sync hide more than a tenth of the catalogue"),
        ):
            parser.add_argument(option, action="store_true", help=text)

    def handle(self, *, files: list[Path], **given: Any) -> None:
        from catalog.importing.pipeline import import_files
        from catalog.importing.reading.files import Source

        try:
            options = Options(**{field.name: given[field.name] for field in fields(Options)})
            with self.progress("Importing") as watcher:
                report = import_files([Source(str(path), path) for path in files], options, watcher)
        except BadRowsError as error:
            advice = "" if given["sync"] else "\nFix them, or add --skip-bad-rows to take the rest."
            raise CommandError(f"{error}{advice}") from None
        except JobError as error:
            raise CommandError(error) from None
        self.stdout.write("\n".join(report.lines()))
        if any(ours == "audio" for file in report.files for _, ours in file.used):
            from catalog.audio.attaching import waiting_scan

            if not options.dry_run and (scan := waiting_scan()):
                self.perform(scan, "Analysing")
