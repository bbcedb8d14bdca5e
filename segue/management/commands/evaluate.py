import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db import transaction

from catalog import names
from catalog.models import Tag
from segue.management.base import SegueCommand, method_named
from similarity.evaluation import presenting
from similarity.evaluation.bias import adopt_bias
from similarity.evaluation.presenting import Table
from similarity.evaluation.results import Findings
from similarity.models.evaluations import MOST_ITEMS, Evaluation

FLAGS = {"most_items": "--sample", "split": "--split", "most_rated": "--most-rated"}


class Command(SegueCommand):
    help = "Compare methods on listeners that they have not seen. It changes no published list."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("methods", nargs="*", metavar="METHOD", help="by default, those of the daily run")
        add("--json", action="store_true", help="print JSON in place of tables")
        add("--charts", type=Path, metavar="FOLDER", help="write the charts there, as SVG")
        add("--sample", type=int, default=MOST_ITEMS, metavar="N", help="at most N items a level")
        add("--split", type=int, default=0, metavar="N", help="deal listeners into other folds")
        add("--tag", help="draw the paper's figures from the items with this tag")
        add("--most-rated", type=int, metavar="N", help="draw them from the N most-rated items")
        add("--adopt-bias", action="store_true", help="give the rating methods the best bias")

    def handle(self, **options: Any) -> None:
        evaluation = self.new_evaluation(options)
        self.perform(evaluation, "Evaluating")
        if options["json"]:
            self.stdout.write(json.dumps(evaluation.findings, indent=2))
        for level, findings in evaluation.findings.items():
            if not options["json"]:
                self.describe(level, findings, evaluation.narrowing)
            if options["charts"]:
                self.draw(level, findings, options["charts"])
            if options["adopt_bias"]:
                self.adopt(evaluation, level)

    def new_evaluation(self, options: dict[str, Any]) -> Evaluation:
        methods = [method_named(slug) for slug in options["methods"]]
        evaluation = Evaluation(
            most_items=options["sample"],
            split=options["split"],
            tag=_existing_tag(options["tag"]) if options["tag"] else None,
            most_rated=options["most_rated"],
        )
        try:
            evaluation.full_clean(validate_constraints=False)
        except ValidationError as error:
            problems = (f"{FLAGS[name]}: {said[0]}" for name, said in error.message_dict.items())
            raise CommandError("\n".join(problems)) from error
        if folder := options["charts"]:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise CommandError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        with transaction.atomic():
            evaluation.save()
            evaluation.methods.set(methods)
        return evaluation

    def describe(self, level: str, findings: Findings, narrowing: str) -> None:
        comparison, figures = findings["comparison"], findings["figures"]
        lines = [presenting.summary(level, comparison), ""]
        for table in presenting.tables(comparison):
            lines += [*_aligned(table), ""]
        lines += [*comparison["notes"], ""]
        lines.append(
            f"The paper’s figures. {presenting.figures_summary(level, figures, narrowing)}"
        )
        for figure in presenting.paper_figures(level, figures):
            lines.append(f"  {figure.title}: {figure.caption}")
        self.stdout.write("\n".join(lines) + "\n\n")

    def draw(self, level: str, findings: Findings, folder: Path) -> None:
        measured = presenting.measure_charts(findings["comparison"])
        for figure in [*measured, *presenting.paper_figures(level, findings["figures"])]:
            if figure.chart:
                path = folder / f"{level}-{figure.slug}.svg"
                path.write_text(figure.chart, encoding="utf-8")
                self.say(f"Wrote {path}")

    def adopt(self, evaluation: Evaluation, level: str) -> None:
        if method := adopt_bias(evaluation, level):
            self.say(f"{method.slug} has a bias of {method.params['bias']} from its next run.")
        else:
            self.say(f"There is no bias to give {level}-ratings.")


def _existing_tag(name: str) -> Tag:
    tag = Tag.objects.filter(key=names.tag_key(name)).first()
    if tag is None:
        raise CommandError(f"There is no tag “{name}”.")
    return tag.merged_into or tag


def _aligned(table: Table) -> list[str]:
    rows = [[table.title, *table.headings]] + [
        [slug, *(f"{value} ({interval})" if interval else value for value, interval in cells)]
        for slug, cells in table.rows
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
