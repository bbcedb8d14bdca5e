"""Which queries a seat gets, and in which places their lists stand."""

from random import Random

from listening.models import Participant, Trial


def deal(participant: Participant) -> list[Trial]:
    """All the participant's trials, unsaved."""
    study, seat = participant.study, participant.seat
    seed = f"{study.seed} {'rehearsal' if participant.rehearsal else 'study'}"
    chance, arms = Random(f"{seed} seat {seat}"), study.arms.count()
    rows = list(study.queries.order_by("pk").values_list("pk", "attention"))
    queries = [pk for pk, attention in rows if not attention]
    if study.is_survey:
        hand = chance.sample(queries, study.trial_count)
    else:  # Round the table, so that every query is used equally often.
        first = seat * study.trial_count
        hand = [queries[(first + turn) % len(queries)] for turn in range(study.trial_count)]
    hand += [pk for pk, attention in rows if attention]
    dealt = [(query, order_of(seed, seat, turn, arms)) for turn, query in enumerate(hand)]
    chance.shuffle(dealt)
    return [
        Trial(participant=participant, number=number, query_id=query, order=order)
        for number, (query, order) in enumerate(dealt, 1)
    ]


def order_of(seed: str, seat: int, turn: int, arms: int) -> list[int]:
    """The arm in each place.

    Each block of as many seats as there are arms shares a Latin square, so it has every arm in
    every place once. Each block and turn has its own square, so no trial gives away another.
    """
    if not arms:
        return []
    block, row = divmod(seat, arms)
    order = Random(f"{seed} square {block} {turn}").sample(range(arms), arms)
    return order[row:] + order[:row]
