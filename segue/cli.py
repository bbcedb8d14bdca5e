"""The `segue` command. It imports nothing heavy until it knows that there is work to do."""

import gc
import os
import signal
import sys
from pathlib import Path

USAGE = """\
Segue finds similar albums and songs in a music catalogue.

usage: segue COMMAND [options]

  demo        fill a home of its own with a fictional catalogue, and serve it
  serve       run the web server, a worker and the scheduler
  import      read tables of albums, songs, tags, ratings or plays
  scan        read a folder of music
  recompute   compute and publish lists
  export      write a method's lists, or the catalogue, as CSV
  evaluate    compare methods on your own listeners
  backup      copy everything into one file
  restore     bring a backup back

`segue COMMAND --help` gives a command's options, and `segue help` lists Django's commands too.
State lives in SEGUE_HOME (./segue-data by default)."""

WITHOUT_TABLES = {"check", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in ("-h", "--help"):
        print(USAGE)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as for Ctrl-C.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "segue.settings")
    if arguments[0] == "demo":
        _use_demo_home()
    try:
        _run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the flush at exit.
        sys.exit(141)
    except Exception as error:
        if "--traceback" in arguments:
            raise
        sys.exit(f"segue: {_explained(error)}")
    gc.freeze()  # Python would otherwise search every object for cycles as it exits.


def _run(arguments: list[str]) -> None:
    from importlib.metadata import version
    from tempfile import TemporaryDirectory

    import django
    from django.core.management import execute_from_command_line, get_commands

    from segue.schema import migrate_if_needed

    if arguments[0] in ("--version", "version"):
        print("Segue", version("segue"))
        return
    if arguments[0] == "help" or {"-h", "--help"} & set(arguments):
        with TemporaryDirectory() as os.environ["SEGUE_HOME"]:  # Asking for help makes no home.
            execute_from_command_line(["segue", *arguments])
        return
    django.setup()
    if arguments[0] in get_commands().keys() - WITHOUT_TABLES or arguments == ["migrate"]:
        migrate_if_needed()
    execute_from_command_line(["segue", *arguments])


def _explained(error: Exception) -> str:
    from django.conf import settings
    from django.db import DatabaseError

    message = str(error).strip() or type(error).__name__
    if isinstance(error, DatabaseError):
        name = settings.DATABASES["default"]["NAME"]
        return f"Cannot use the database {name}: {message}"
    return message


def _use_demo_home() -> None:
    """Keep the fictional catalogue away from the owner's database, broker and storage."""
    from segue.environment import SHARED_SERVICES

    os.environ["SEGUE_HOME"] = str(Path(os.environ.get("SEGUE_HOME") or "segue-data") / "demo")
    os.environ["SEGUE_DEMO"] = "true"
    for name in SHARED_SERVICES:
        os.environ.pop(name, None)
