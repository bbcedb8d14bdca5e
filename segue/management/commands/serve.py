from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from segue import environment
from segue.management.base import SegueCommand
from segue.operations.serving import serve

LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Command(SegueCommand):
    help = "Run the web server, a worker and the scheduler, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port", type=int, default=8000, help="8000 by default; 0 takes any free port"
        )
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on; 127.0.0.1 by default"
        )

    def handle(self, *, port: int, host: str, **options: Any) -> None:
        has_editor = User.objects.filter(is_staff=True).exists()

        def ready(address: str) -> None:
            self.stdout.write(f"Segue is at {address}")
            if host not in LOOPBACK and not environment.text("SEGUE_HOSTS"):
                self.say("Other machines are refused until SEGUE_HOSTS names this one.")
            if not has_editor:
                self.say("To edit at /admin/, make an account with `segue createsuperuser`.")
            self.say("Press Ctrl-C to stop.")

        serve(port, host, ready=ready)
