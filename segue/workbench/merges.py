"""The Merge action of tags, artists, albums and songs."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog import merging, tagging
from catalog.admin.deleting import counted
from catalog.admin.links import admin_url
from catalog.models import (
    Album,
    Artist,
    AudioFile,
    Item,
    OutsideId,
    Play,
    Rating,
    Song,
    Tag,
    TagVote,
    TagWeight,
)
from segue.workbench.history import RecordedAdmin
from segue.workbench.journal import Recording
from segue.workbench.suggesting import SuggestingAdmin, note_on

MOST_MERGED = 50


def _merge_tags(record: Recording, winner: Tag, loser: Tag) -> None:
    both = [winner.pk, loser.pk]
    record.watch(Tag.objects.filter(Q(pk__in=both) | Q(merged_into__in=both)))
    record.watch(TagWeight.objects.filter(tag__in=both))
    record.watch(TagVote.objects.filter(tag__in=both))
    tagging.merge_tags(winner, loser)


def _merge_artists(record: Recording, winner: Artist, loser: Artist) -> None:
    both = [winner.pk, loser.pk]
    record.watch(Artist.objects.filter(Q(pk__in=both) | Q(merged_into__in=both)), "merged_into_id")
    record.watch(Item.objects.filter(artist__in=both), "artist_id")
    merging.merge_artists(winner, loser)


def _merge_items(record: Recording, winner: Item, loser: Item) -> None:
    ids = [item.pk for pair in merging.pairs(winner, loser) for item in pair]
    record.watch(Item.objects.filter(Q(pk__in=ids) | Q(album__in=ids) | Q(merged_into__in=ids)))
    for model in (Rating, Play, TagWeight, TagVote, OutsideId):
        record.watch(model.objects.filter(item__in=ids))
    record.watch(AudioFile.objects.filter(song__in=ids), "song_id")
    merging.merge_items(winner, loser)


def _facts(row: Artist | Item | Tag) -> tuple[int, str]:
    """How much a row holds, and that in words."""
    if isinstance(row, Tag):
        count = row.weights.filter(weight__gt=0).count()
        return count, f"{'ignored · ' if row.ignored else ''}albums and songs: {count:,}"
    counts: dict[Any, int]
    if isinstance(row, Artist):
        counts = {model: row.items.filter(kind=model.only_kind).count() for model in (Album, Song)}
    else:
        counts = {Song: row.songs.count(), Rating: row.ratings.count()}
    words = [counted(count, model) for model, count in counts.items() if count]
    return sum(counts.values()), " · ".join(filter(None, [note_on(row), *words]))


def _fitness(facts: tuple[int, str, Any]) -> tuple[bool, int]:
    """The row that is offered to stay is on the site, and holds the most."""
    size, _, row = facts
    return not (getattr(row, "hidden", False) or getattr(row, "ignored", False)), size


class MergingAdmin(RecordedAdmin, SuggestingAdmin):
    merge_advice = ""

    class Media:
        js = [forms.Script("workbench/choosing.js", type="module")]

    @admin.action(permissions=["change"], description="Merge…")
    def merge(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        rows = list(queryset[: MOST_MERGED + 1])
        if len(rows) > MOST_MERGED:
            self.message_user(request, f"Merge at most {MOST_MERGED} at a time.", "error")
            return None
        # A name that was typed but not chosen must not fall back on the ticked row.
        chosen, error = request.POST.get("other" if request.POST.get("typed") else "winner", ""), ""
        if "confirmed" in request.POST:
            winner = (
                self.get_queryset(request).filter(pk=chosen if chosen.isdecimal() else 0).first()
            )
            try:
                return self._merge_into(request, winner, [row for row in rows if row != winner])
            except ValueError as refusal:
                error = str(refusal)
        facts = sorted(((*_facts(row), row) for row in rows), key=_fitness, reverse=True)
        title = f"Merge {counted(len(rows), self.model)}"
        context = {"rows": facts, "error": error, "what": str(self.opts.verbose_name)}
        return self.ask(request, title, "merge", advice=self.merge_advice, **context)

    @transaction.atomic
    def _merge_into(self, request: HttpRequest, winner: Any, losers: list[Any]) -> HttpResponse:
        if not (winner and losers):
            raise ValueError(f"Choose another {self.opts.verbose_name} to keep.")
        merge: Any = {Tag: _merge_tags, Artist: _merge_artists}.get(self.model, _merge_items)
        for loser in losers:
            summary = f"Merged the {self.opts.verbose_name} “{loser}” into “{winner}”"
            with self.record(request, summary, [winner.pk, loser.pk]) as record:
                merge(record, winner, loser)
        done = f"Merged {counted(len(losers), self.model)} into “{winner}”."
        self.message_user(request, done, "success")
        return redirect(admin_url(winner))
