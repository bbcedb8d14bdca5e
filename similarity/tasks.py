from celery import shared_task

from similarity import schedule


@shared_task
def tick() -> None:
    schedule.tick()


@shared_task
def compute_shards(label: str, pk: int) -> None:
    """A message about one shard sets a worker to all that are queued."""
    from similarity.computing import compute_queued_shards

    compute_queued_shards()
