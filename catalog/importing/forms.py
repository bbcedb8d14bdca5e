"""The upload page's form. Its fields are the options of `segue import`."""

from dataclasses import fields
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from catalog.importing.limits import MEGABYTE, MOST_UPLOADED
from catalog.importing.options import Options
from catalog.models.jobs import JobError

TOO_LARGE = (
    f"An upload may hold {MOST_UPLOADED // MEGABYTE} MB. "
    "Gzip the files, or use segue import on the server."
)


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [forms.FileField.clean(self, file, initial) for file in data or [None]]


class LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def clean(self, value: Any) -> list[str]:
        return [line for line in map(str.strip, super().clean(value).splitlines()) if line]

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value


def _text(label: str, help_text: str) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=1000)


def _lines(label: str, help_text: str) -> LinesField:
    return LinesField(label=label, help_text=help_text, required=False, max_length=5000)


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class UploadForm(forms.Form):
    tables = FilesField(
        label="Files",
        help_text="CSV, TSV, XLSX, JSON, JSON Lines or Parquet, gzipped or not, in any order.",
        widget=FilesInput({"data-most-bytes": MOST_UPLOADED, "data-too-large": TOO_LARGE}),
    )
    scale = _text("Rating scale", "What the ratings run over, such as 1-5 (--scale).")
    listener = _text("Listener", "Whose history this is, if the file does not say (--listener).")
    dry_run = _switch("Dry run", "Give the report, and change nothing (--dry-run).")
    skip_bad_rows = _switch("Skip bad rows", "Take the rest, and list them (--skip-bad-rows).")

    column = _lines("Map columns", "One ours=theirs on each line, such as song=Name (--column).")
    ignore = _lines("Ignore columns", "One on each line (--ignore).")
    columns = _text("Header", "For a file with none, such as listener,song_id,rating (--columns).")
    missing = _lines("Words for no value", "One on each line, such as NA (--missing).")
    weight_scale = _text("Tag weight scale", "If it is not 0-20 (--weight-scale).")
    encoding = _text("Encoding", "If it is not UTF-8, such as cp1252 (--encoding).")
    sync = _switch(
        "Sync", "Hide the items and remove the imported tags that the files lack (--sync)."
    )
    allow_hiding = _switch("Allow hiding", "Let a sync hide more than a tenth (--allow-hiding).")

    USUAL = ("tables", "scale", "listener", "dry_run", "skip_bad_rows")

    def clean(self) -> None:
        if not self.errors:
            try:
                self.options = Options(
                    **{f.name: self.cleaned_data[f.name] for f in fields(Options)}
                )
            except JobError as error:
                raise forms.ValidationError(str(error)) from None

    def usual(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.USUAL]

    def further(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.USUAL]

    def uses_further(self) -> bool:
        return any(field.value() for field in self.further())
