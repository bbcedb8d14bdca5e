"""What tests do to a site's data, and ask of it. `Site.do` calls these in a process of its own."""

from datetime import timedelta
from hashlib import sha256
from itertools import product
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from benchmarks.filling import fill
from benchmarks.harness import Size
from catalog import jobs, tagging
from catalog.models import Album, Input, Listener, Rating, Revision, TagWeight
from catalog.rating import rate
from listening import joining, voting
from listening.models import Ballot, PlaylistTest
from listening.preparing.states import prepare_now
from segue.operations.backups import stored_names
from segue.operations.transfer import stored_models
from segue.schema import migrate_if_needed
from similarity import runs
from similarity.lists import ListOptions, neighbor_lists
from similarity.models import Method, Neighbor, Place, Placement, Run, Shard

PASSWORD = "not a secret"


def method():
    return Method.objects.get(slug="album-tags")


def stock(albums):
    """A catalogue with published lists and an open study. Only the tag methods are scheduled."""
    migrate_if_needed()
    fill(Size(albums))
    Method.objects.update(daily=False)
    for place in Place:
        tags = Method.objects.get(slug=f"{place.level}-tags")
        Placement.objects.filter(place=place).update(method=tags)
    for scheduled in Method.objects.scheduled():
        runs.recompute(scheduled)
    study = PlaylistTest.objects.create(
        title="A test", level="album", titles_shown=True, trial_count=1, query_count=2
    )
    study.methods.set([method()])
    prepare_now(study, opens=True)


def request_run():
    run = runs.request_run(method())
    return run and run.pk


def recompute():
    return runs.recompute(method(), force=True).pk


def miss_the_daily_run():
    """As if the catalogue had changed, and Segue had then been down for two days."""
    long_ago = timezone.now() - timedelta(days=2)
    with transaction.atomic():
        Revision.bump(Input.ITEMS)
        Method.objects.filter(slug="album-tags").update(checked_at=long_ago)


def current_run():
    return method().current_id


def run_state(pk):
    return Run.objects.filter(pk=pk).values_list("state", "error").first()


def is_settled():
    revisions = Revision.numbers()
    busy = Run.objects.filter(state__in=Run.UNFINISHED).exists()
    return not busy and not any(runs.is_stale(m, revisions) for m in Method.objects.scheduled())


def shards():
    return list(Shard.objects.order_by("pk").values_list("state", "attempt"))


def send_again(run_id, times):
    run = Run.objects.get(pk=run_id)
    for job in [run, *run.shards.all()] * times:
        jobs.send(job)


def stored_lists():
    rows = Neighbor.objects.filter(run=current_run()).values_list("source", "exact", "shown")
    return {source: sha256(exact + shown).hexdigest() for source, exact, shown in rows}


def shown_lists(sources):
    lists = neighbor_lists(method(), sources, ListOptions())
    return {source: [entry.item_id for entry in entries] for source, entries in lists}


def contribute():
    """A rating, an edit and a ballot, under a name by which they can be found again."""
    name, album = uuid4().hex, Album.objects.order_by("pk")[1]
    rate(Listener.objects.create(external_id=name), album, 80)
    tagging.edit_weights([album.pk], {tagging.tag_named(name).pk: 1})
    participant = joining.join(PlaylistTest.objects.get(), name, "yes", name)
    voting.vote(participant.next_trial(), "A", "B")
    return name, participant.pk


def is_kept(name, participant):
    return (
        Rating.objects.filter(listener__external_id=name, value=80).exists()
        and TagWeight.objects.filter(tag__name=name, edited=1).exists()
        and Ballot.objects.filter(trial__participant=participant).exists()
    )


def delete_albums(ids):
    with transaction.atomic():
        Album.objects.filter(pk__in=ids).delete()
        Revision.bump(Input.ITEMS)


def retag_like(album, model):
    weights = tagging.weights_of([album, model])
    tagging.edit_weights([album], dict.fromkeys(weights[album], 0) | weights[model])


@transaction.atomic
def add_a_rated_album():
    name = uuid4().hex
    rate(Listener.objects.create(external_id=name), Album.objects.create(title=name), 80)


def row_counts():
    return {model._meta.label: model._base_manager.count() for model in stored_models()}


def database_size():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM")  # As autovacuum does between one day's run and the next.
            cursor.execute("SELECT pg_database_size(current_database())")
        else:
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return cursor.fetchone()[0]


def new_album_id():
    return Album.objects.create(title=uuid4().hex).pk


def store(name):
    default_storage.save(name, ContentFile(b"new"))


def everything():
    """Every row of every model, and every stored file."""
    rows = {
        model._meta.label: list(model._base_manager.order_by("pk").values_list())
        for model in stored_models()
    }
    return rows | {name: default_storage.open(name).read() for name in stored_names()}


def compiled_after_warming_up():
    """How often previews still had to compile or load a function, in a new process."""
    from numba.core.event import install_recorder

    from similarity import live

    live.warm_up()
    with install_recorder("numba:compiler_lock") as recorder:
        previews = [{1: 20.0, 2: 3}, {10**6: 5.0}, {}]
        for source, weights in product([1, 10**6], previews):
            live.from_weights(method().current, source, weights)
    return len(recorder.buffer)


def add_editor():
    User.objects.create_superuser("editor", password=PASSWORD)


def break_a_table():
    connection.cursor().execute("ALTER TABLE similarity_neighbor RENAME TO elsewhere")
