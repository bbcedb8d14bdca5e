from django.apps import AppConfig
from django.db.models.signals import post_delete


class ListeningConfig(AppConfig):
    name = "listening"
    verbose_name = "Listening tests"

    def ready(self) -> None:
        from listening.models import PlaylistTest, Study, Survey
        from listening.preparing.clips import forget_clips

        for model in (Study, PlaylistTest, Survey):
            post_delete.connect(forget_clips, model)
