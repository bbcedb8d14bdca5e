"""The calls that write."""

from typing import Any

from rest_framework import serializers as fields
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.importing.options import Scale, scale_in
from catalog.models import Item, Kind
from segue.api import rows
from segue.api.documenting import documented_write
from segue.api.parsing import parameters
from segue.api.writing import Batch, require_writer, write

OTHER_SCALES_END = 20
"""Stars, and marks out of ten or twenty, all fit in 0-100 too."""


class WriteParameters(fields.Serializer[Any]):
    dry_run = fields.BooleanField(default=False, help_text="Check and count, but write nothing.")


class RatingParameters(WriteParameters):
    scale = fields.CharField(required=False, help_text="What the ratings run over, such as 1-5.")

    def validate_scale(self, text: str) -> Scale:
        if scale := scale_in(text):
            return scale
        raise ValidationError("Give the lowest and the highest rating, as in 1-5.")


class Writes(APIView):
    model: str  # Whose permissions are asked for.
    row_type: type[rows.Row]
    query_type: type[WriteParameters] = WriteParameters

    def post(self, request: Request) -> Response:
        require_writer(request, self.model)
        asked = parameters(request, self.query_type)
        batch = Batch(request.data, self.row_type)
        self.prepare(batch, asked)
        batch.raise_errors()
        return Response(write(request, batch, dry_run=asked["dry_run"]))

    def prepare(self, batch: Batch, asked: dict[str, Any]) -> None:
        """Reject the rows that the importer would take for rows about something else."""
        naming = [name for name in self.row_type._declared_fields if _names(name, self.model)]
        for index, row in enumerate(batch.rows):
            if naming and not any(map(row.get, naming)):
                batch.reject(index, self.model, f"Give one of: {', '.join(naming)}.")


def _names(field: str, model: str) -> bool:
    own = {model, f"{model}_id", f"{model}_mbid", f"{model}_uri"}
    return field in own or (field, model) == ("isrc", Kind.SONG)


@documented_write("post", rows.AlbumRow, WriteParameters, "Add or update albums", "albums")
class WritesAlbums(Writes):
    """An album is matched by its ids, or else by its artist and title. A new one is added."""

    model, row_type = "album", rows.AlbumRow


@documented_write("post", rows.SongRow, WriteParameters, "Add or update songs", "songs")
class WritesSongs(Writes):
    """A song is matched by its ids, or else by its names. Its album and artist come with it."""

    model, row_type = "song", rows.SongRow


@documented_write("post", rows.ArtistRow, WriteParameters, "Add or update artists", "artists")
class WritesArtists(Writes):
    """An artist is matched by id or by name, and is shown once it has an album or a song."""

    model, row_type = "artist", rows.ArtistRow


class WritesAboutItems(Writes):
    def prepare(self, batch: Batch, asked: dict[str, Any]) -> None:
        naming = [
            name
            for name in rows.AboutItem._declared_fields
            if _names(name, Kind.ALBUM) or _names(name, Kind.SONG)
        ]
        for index, row in enumerate(batch.rows):
            if row.get("id") is None and not any(map(row.get, naming)):
                batch.reject(index, "id", f"Give this, or one of: {', '.join(naming)}.")
            elif row.get("id") is not None and any(map(row.get, naming)):
                batch.reject(index, "id", "Give this or the album's or song's names, not both.")


@documented_write("post", rows.TagWeightRow, WriteParameters, "Tag albums and songs", "tags")
class TagWeights(WritesAboutItems):
    """Each row is about its song, or else its album. An editor's weight is never overwritten."""

    model, row_type = "tagweight", rows.TagWeightRow


@documented_write("post", rows.RatingRow, RatingParameters, "Record ratings and plays", "ratings")
class Ratings(WritesAboutItems):
    """Each row is about its song, or else its album. Ratings cannot be read back."""

    model, row_type, query_type = "rating", rows.RatingRow, RatingParameters

    def prepare(self, batch: Batch, asked: dict[str, Any]) -> None:
        super().prepare(batch, asked)
        rated = {n: row for n, row in enumerate(batch.rows) if row.get("rating") is not None}
        highest = max((row["rating"] for row in rated.values()), default=0)
        if "scale" not in asked and 0 < highest <= OTHER_SCALES_END:
            message = f"No rating is above {highest:g}. Say what they run over: 1-5, or 0-100."
            raise ValidationError({"scale": [message]})
        low, high = asked.get("scale", (0, 100))
        for index, row in rated.items():
            if not low <= row["rating"] <= high:
                batch.reject(index, "rating", f"{row['rating']:g} is not from {low:g} to {high:g}.")
            row["rating"] = 100 * ((row["rating"] - low) / (high - low))


class Changes(APIView):
    kind: Kind
    row_type: type[rows.Row]

    def patch(self, request: Request, id: int) -> Response:
        require_writer(request, self.kind)
        asked = parameters(request, WriteParameters)
        if not Item.objects.filter(pk=id, kind=self.kind).exists():
            raise NotFound(f"There is no {self.kind} with the id {id}.")
        if isinstance(request.data, list):
            raise ValidationError({"non_field_errors": ["Send one JSON object."]})
        batch = Batch(request.data, self.row_type)
        batch.rows[0]["id"] = id
        return Response(write(request, batch, dry_run=asked["dry_run"]))


@documented_write("patch", rows.AlbumChanges, WriteParameters, "Update or hide an album", "albums")
class ChangesAlbum(Changes):
    """What you leave out stays as it is, and so does what an editor has set."""

    kind, row_type = Kind.ALBUM, rows.AlbumChanges


@documented_write("patch", rows.SongChanges, WriteParameters, "Update or hide a song", "songs")
class ChangesSong(Changes):
    """What you leave out stays as it is, and so does what an editor has set."""

    kind, row_type = Kind.SONG, rows.SongChanges
