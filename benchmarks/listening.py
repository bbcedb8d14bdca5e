"""Opening a blind test, taking part in it, and reading its results. Titles stand in for clips."""

from functools import partial
from random import Random
from typing import TYPE_CHECKING
from uuid import uuid4

from benchmarks.harness import Bench, median_ms, report, seconds

if TYPE_CHECKING:
    from listening.models import Study

PANELS = (30, 1000)


def main(bench: Bench) -> None:
    bench.catalogue("paper").activate()
    from django.core.cache import cache
    from django.test import Client

    from listening.preparing.states import close, prepare_now
    from listening.presets import draft_paper_test
    from similarity.models import Method

    for wanted in map(bench.scaled, PANELS):
        study = draft_paper_test(titles_shown=True, participants_wanted=wanted, trial_count=5)
        study.methods.set(Method.objects.filter(slug="song-ratings"))
        took = seconds(partial(prepare_now, study, opens=True))
        report("Opening a study on the paper's number of ratings", f"{took:.2f} s")
        _fill(study)
        close(study)
        cache.clear()
        read = partial(Client(SERVER_NAME="localhost").get, f"{study.get_absolute_url()}results/")
        for label in ("first", "again"):
            report(f"Results of {wanted:,} participants, {label}", f"{seconds(read):.2f} s")
        study.delete()


def _fill(study: "Study") -> None:
    from django.test import Client

    chance, url = Random(0), study.get_absolute_url()
    clients = [Client(SERVER_NAME="localhost") for _ in range(study.participants_wanted)]
    for client in clients:
        client.get(url)  # A client's first request loads the middleware.

    def join(client: Client) -> None:
        client.post(f"{url}join/", {"ticket": uuid4(), "liking": "yes", "consent": "on"})

    def vote(turn: tuple[Client, str]) -> None:
        most, least = chance.sample("AB", 2)
        turn[0].post(f"{url}ballots/{turn[1]}/", {"most": most, "least": least})

    report("Joining", f"{median_ms(join, clients):.1f} ms")
    report("A trial's page", f"{median_ms(lambda client: client.get(url), clients):.1f} ms")
    turns = [
        (client, trial.address())
        for client, participant in zip(clients, study.participants.order_by("pk"), strict=True)
        for trial in participant.trials.order_by("number")
    ]
    report("A ballot", f"{median_ms(vote, turns):.1f} ms")
    study.refresh_from_db()
    if not study.filled_at:
        raise RuntimeError("Some ballots were refused.")
