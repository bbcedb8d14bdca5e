from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SimilarityConfig(AppConfig):
    name = "similarity"

    def ready(self) -> None:
        from similarity.builtin import add_builtin_methods

        post_migrate.connect(add_builtin_methods, sender=self)
