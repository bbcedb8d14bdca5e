"""Finding a workbook's formulas that have no result, which its reader takes for empty cells."""

import html
import re
from collections.abc import Iterator
from functools import reduce
from zipfile import ZipFile

from catalog.importing.reading.sheets import BrokenCell

_CELL = re.compile(
    r'<c r="([A-Z]{1,3})(\d{1,7})"([^<>/]*)>(?:<f\b[^<>]*>([^<]*)(?:</f>)?)?'
    r"(?:<v ?/>|<v>([^<]*)</v>)?</c>"
)
_UNCALCULATED = "is a formula with no stored result. Open the workbook and save it again."


def broken_cells(archive: ZipFile, worksheet: str) -> Iterator[BrokenCell]:
    """Their places count from column A."""
    text = _text(archive, _path(archive, worksheet))
    if "<f" not in text and 't="e"' not in text:
        return
    for cell in _CELL.finditer(text):
        letters, row, attributes, formula, value = cell.groups()
        if 't="e"' in attributes:
            shown, message = value or "", "is a spreadsheet's error. Correct or empty the cell."
        elif formula is not None and not value and 't="str"' not in attributes:
            shown, message = f"={html.unescape(formula)}", _UNCALCULATED
        else:
            continue
        column = reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters, 0)
        yield BrokenCell(int(row), column - 1, shown, message)


def _path(archive: ZipFile, worksheet: str) -> str:
    sheets = _elements(archive, "xl/workbook.xml", "sheet")
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    link = {sheet.get("name"): sheet.get("id") for sheet in sheets}.get(worksheet)
    target = {each.get("Id"): each.get("Target") for each in links}.get(link) or ""
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _elements(archive: ZipFile, path: str, tag: str) -> Iterator[dict[str, str]]:
    for element in re.findall(rf"<{tag} [^<]*", _text(archive, path)):
        pairs = re.findall(r'\b(\w+)="([^"]*)"', element)
        yield {name: html.unescape(value) for name, value in pairs}


def _text(archive: ZipFile, path: str) -> str:
    return archive.read(path).decode(errors="replace") if path in archive.namelist() else ""
