"""Joining a study, and withdrawing from it."""

import time
from itertools import count

from django.core.cache import cache
from django.db import transaction
from django.utils.crypto import salted_hmac

from listening.dealing import deal
from listening.models import Participant, Study, Trial

WINDOW_SECONDS = 600
FEWEST_JOINS = 100


class RefusedError(Exception):
    """Its message is for the participant."""

    status = 409


class TooManyJoinsError(RefusedError):
    status = 429


def check_running(study: Study, rehearsal: bool) -> None:
    if study.state == Study.State.CLOSED:
        raise RefusedError("This study has closed, and takes no more answers.")
    if not (study.prepared_at if rehearsal else study.state == Study.State.OPEN):
        raise RefusedError("This study is not ready yet.")


@transaction.atomic
def join(
    study: Study, ticket: str, liking: str, address: str, *, rehearsal: bool = False
) -> Participant:
    """Seat a participant and deal their trials. A ticket used again finds the same participant."""
    token = salted_hmac("participant", f"{study.code} {rehearsal} {ticket}").hexdigest()
    study.lock()
    check_running(study, rehearsal)
    if known := study.participants.filter(token=token).first():
        return known
    if not rehearsal:
        if study.filled_at:
            raise RefusedError("This study already has all the participants that it needs.")
        _count_join(study, address)
    taken = set(study.participants.filter(rehearsal=rehearsal).values_list("seat", flat=True))
    seat = next(seat for seat in count() if seat not in taken)
    participant = Participant.objects.create(
        study=study, token=token, seat=seat, liking=liking, rehearsal=rehearsal
    )
    Trial.objects.bulk_create(deal(participant))
    return participant


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Delete all that is known of them. The next to join takes the seat, to keep the balance."""
    participant.study.lock()
    participant.delete()


def _count_join(study: Study, address: str) -> None:
    """Allow one address twice the whole study in ten minutes, so that a classroom fits.

    The counter is named by 16 bits of a keyed hash, too few to tell whose address it was.
    The study's lock makes the count exact.
    """
    window = int(time.time() // WINDOW_SECONDS)
    bucket = salted_hmac("joins", f"{window} {address}").hexdigest()[:4]
    key = f"joins {study.code} {window} {bucket}".replace(" ", ":")
    joins = cache.get(key, 0)
    if joins >= max(FEWEST_JOINS, 2 * study.participants_wanted):
        raise TooManyJoinsError("Many people have just joined from your network. Try again soon.")
    cache.set(key, joins + 1, WINDOW_SECONDS)
