from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include("segue.api.urls")),
    path("listen/", include("listening.urls")),
    path("", include("segue.pages.urls")),
]
