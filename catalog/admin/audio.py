"""Music files and scans in the admin."""

import os
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from catalog import jobs
from catalog.admin.base import JobAdmin, ReadOnlyAdmin
from catalog.admin.deleting import counted
from catalog.admin.links import admin_url, link
from catalog.audio.attaching import within_music_folder
from catalog.audio.clips import drop_clips
from catalog.models import AudioFile, Input, Revision
from catalog.models.audio import FEATURES_VERSION, Scan, stored_path

STATES = {
    "Missing": Q(missing=True),
    "Failed": Q(missing=False) & ~Q(error=""),
    "Waiting": Q(missing=False, error="") & ~Q(features_version=FEATURES_VERSION),
    "Analysed": Q(missing=False, error="", features_version=FEATURES_VERSION),
}


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name.lower(), name) for name in STATES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(STATES.get((self.value() or "").title(), Q()))


@admin.register(AudioFile)
class AudioFileAdmin(ReadOnlyAdmin):
    list_display = ["path", "its_song", "length", "state"]
    list_filter = [StateFilter]
    list_select_related = ["song"]
    search_fields = ["path", "song__title"]
    ordering = ["path"]
    fields = ["path", "its_song", "length", "state", "its_tags", "named_by_table"]
    actions = ["analyse_again"]
    delete_advice = (
        "Only Segue's record is deleted, never the file or its song. The song loses its clip and "
        "its sound, until a scan finds the file again."
    )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("catalog.delete_audiofile")

    def has_scan_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.add_scan")

    def delete_model(self, request: HttpRequest, obj: AudioFile) -> None:
        self.delete_queryset(request, self.rows(obj))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[AudioFile]) -> None:
        drop_clips(queryset.values_list("clip", flat=True))
        queryset.delete()
        Revision.bump(Input.AUDIO)

    @admin.display(description="Song")
    def its_song(self, file: AudioFile) -> str:
        return link(file.song)

    @admin.display(description="Length", ordering="duration")
    def length(self, file: AudioFile) -> str:
        return "{}:{:02}".format(*divmod(round(file.duration), 60)) if file.duration else "–"

    @admin.display(description="State")
    def state(self, file: AudioFile) -> str:
        analysed = "Analysed" if file.features_version == FEATURES_VERSION else "Waiting for a scan"
        return "Missing" if file.missing else file.error or analysed

    @admin.display(description="Its tags")
    def its_tags(self, file: AudioFile) -> str:
        said = (
            f"{name.replace('_', ' ')}: {', '.join(value) if isinstance(value, list) else value}"
            for name, value in file.labels.items()
        )
        return "\n".join(said) or "None"

    @admin.action(permissions=["scan"], description="Read again at the next scan")
    def analyse_again(self, request: HttpRequest, files: QuerySet[AudioFile]) -> None:
        count = files.update(modified=0)
        self.message_user(request, f"The next scan will read {counted(count, AudioFile)} again.")


class ScanForm(forms.ModelForm):  # type: ignore[type-arg]
    """An editor may scan the music folder, and nothing else on the server."""

    path = forms.CharField(
        label="Folder",
        required=False,
        max_length=2000,
        help_text="A folder inside the music folder. Leave it empty to scan all of it.",
    )

    class Meta:
        model = Scan
        fields = ["path"]

    def clean_path(self) -> str:
        try:
            folder = within_music_folder(self.cleaned_data["path"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
        if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises for too long a name)
            raise forms.ValidationError("There is no such folder. Is its disk mounted?")
        return stored_path(folder)


@admin.register(Scan)
class ScanAdmin(JobAdmin):
    form = ScanForm
    list_display = ["__str__", "status", "outcome", "created_at", "finished_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.add_scan")

    def get_fields(self, request: HttpRequest, obj: Scan | None = None) -> Any:
        if obj is None:
            return ["path"]
        return ["status", "outcome", "failure", "bad_files", "created_at", "finished_at"]

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kw)

    def save_model(self, request: HttpRequest, obj: Scan, form: Any, change: bool) -> None:
        obj.save()
        jobs.send(obj)

    def response_add(self, request: HttpRequest, obj: Scan, *args: Any, **kw: Any) -> HttpResponse:
        self.message_user(request, "The scan is queued. Reload this page to see how far it is.")
        return redirect(admin_url(obj))

    @admin.display(description="Files")
    def outcome(self, scan: Scan) -> str:
        return scan.summary if scan.state == Scan.State.DONE else "–"

    @admin.display(description="Files that failed")
    def bad_files(self, scan: Scan) -> str:
        return render_to_string("admin/catalog/scan/problems.html", {"problems": scan.problems})
