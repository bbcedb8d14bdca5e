from importlib import import_module

from django.apps import AppConfig


class SegueConfig(AppConfig):
    name = "segue"
    verbose_name = "Workbench"

    def ready(self) -> None:
        import_module("segue.celery")
