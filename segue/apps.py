from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SegueConfig(AppConfig):
    name = "segue"
    verbose_name = "History"

    def ready(self) -> None:
        from segue.workbench.editors import add_editors_group

        import_module("segue.celery")
        import_module("segue.operations.checks")
        post_migrate.connect(add_editors_group, sender=self)
