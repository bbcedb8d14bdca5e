from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.management.base import CommandError

from listening.models import Study
from segue.demo.editor import USERNAME, editor_password
from segue.demo.filling import fill_home, is_filled
from segue.management.commands import serve
from segue.operations import serving


class Command(serve.Command):
    help = "Fill a home of its own with a fictional catalogue, and serve it until Ctrl-C."

    def handle(self, *, port: int, host: str, **options: Any) -> None:
        if not settings.SEGUE_DEMO:
            raise CommandError("Start the demo as `segue demo`, which gives it a home of its own.")
        serving.listen(host, port).close()  # A port that is taken is better reported at once.
        if not is_filled():
            self.say(f"Making a fictional catalogue in {settings.SEGUE_HOME}. This is done once.")
            with self.progress("Demo") as watcher:
                fill_home(watcher)
        password = editor_password() or "(the one that you set)"

        study = Study.objects.all().inviting().first()

        def ready(address: str) -> None:
            self.stdout.write(f"Segue's demo is at {address}")
            if study:
                self.stdout.write(f"  Blind test  {urljoin(address, study.get_absolute_url())}")
            self.stdout.write(f"  Workbench   {address}admin/")
            self.stdout.write(f"  Username    {USERNAME}\n  Password    {password}")
            self.say("Press Ctrl-C to stop.")

        serving.serve(port, host, ready=ready)
