"""The upload page, and each import's progress and report."""

from dataclasses import astuple
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from catalog.admin.base import JobAdmin
from catalog.importing import limits, uploads
from catalog.importing.forms import TOO_LARGE, UploadForm
from catalog.importing.report import Report
from catalog.models.imports import Upload
from catalog.spreadsheets import write_csv

PROBLEMS_SHOWN = 100


@admin.register(Upload)
class UploadAdmin(JobAdmin):
    list_display = ["names", "status", "user", "created_at"]
    list_select_related = ["user"]

    @admin.display(description="Files")
    def names(self, upload: Upload) -> str:
        return f"{upload} (dry run)" if upload.options.get("dry_run") else str(upload)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        return super().get_queryset(request).defer("outcome")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    @csrf_exempt  # Until the size is known: checking the token would take in the whole upload.
    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if int(request.headers.get("Content-Length") or 0) > limits.MOST_UPLOADED:
            return self.page(request, "form", 413, form=UploadForm(), refusal=TOO_LARGE)
        return csrf_protect(self.take_upload)(request)

    def take_upload(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            earlier = self.get_object(request, request.GET.get("like", "0"))
            initial = earlier.options | {"dry_run": False} if earlier else {}
            return self.page(request, "form", form=UploadForm(initial=initial))
        form = UploadForm(request.POST, request.FILES)
        if not form.is_valid():
            return self.page(request, "form", form=form)
        upload = uploads.submit(form.cleaned_data["tables"], form.options, request.user)
        return redirect("admin:catalog_upload_change", upload.pk)

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not (self.has_view_permission(request) or self.has_add_permission(request)):
            raise PermissionDenied
        if not (upload := self.get_object(request, object_id)):
            raise Http404
        report = Report.from_dict(upload.outcome) if upload.outcome else Report()
        if "bad-rows" in request.GET:
            return _bad_rows(report)
        return self.page(
            request,
            "report",
            title=self.names(upload),
            upload=upload,
            status=self.status(upload),
            report=report,
            problems=report.problems[:PROBLEMS_SHOWN],
        )

    def page(
        self, request: HttpRequest, name: str, code: int = 200, **context: Any
    ) -> HttpResponse:
        request.current_app = self.admin_site.name
        shared = self.admin_site.each_context(request) | {
            "opts": self.opts,
            "title": "Import files",
        }
        template = f"admin/imports/{name}.html"
        return TemplateResponse(request, template, shared | context, status=code)


def _bad_rows(report: Report) -> HttpResponse:
    download = {"Content-Disposition": 'attachment; filename="bad-rows.csv"'}
    response = HttpResponse("\ufeff", content_type="text/csv; charset=utf-8", headers=download)
    rows = (astuple(problem)[:5] for problem in report.problems)
    write_csv(response, ("file", "line", "column", "value", "problem"), rows)
    return response
