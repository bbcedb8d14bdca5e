from django.contrib import admin
from django.urls import include, path

from segue.operations.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("admin/", admin.site.urls),
    path("api/v1/", include("segue.api.urls")),
    path("listen/", include("listening.urls")),
    path("", include("segue.pages.urls")),
]
