"""Rows in as many tables as can have them, with values that a careless copy would change."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone
from rest_framework.authtoken.models import Token

from catalog import merging, search_index, tagging
from catalog.audio.clips import clip_of
from catalog.models import Album, AudioFile, Listener, OutsideId, Play, Song, Tag, TagVote
from catalog.models.imports import TagId, Upload, Withdrawal
from catalog.rating import listener_of, rate
from listening import joining, voting
from listening.models import Hearing, PlaylistTest
from listening.preparing.states import prepare_now
from segue.models import Edit, Subject
from similarity import runs
from similarity.lists import ListOptions, neighbors
from similarity.models import Method, Override, Pulse, Unlisted
from tests.operations.actions import PASSWORD, method

AWKWARD = "A \\N, a \\t, 'quotes', \"more\", 音楽 and 🎷"


def furnish():
    """On top of an imported, scanned and evaluated catalogue."""
    editor = User.objects.create_superuser("editor", password=PASSWORD)
    editor.groups.add(Group.objects.first())
    editor.user_permissions.add(Permission.objects.first())
    Token.objects.create(user=editor)
    Client().force_login(editor)

    first, second, third, fourth, *_ = Album.objects.order_by("pk")
    tag, listener = Tag.objects.first(), Listener.objects.first()
    cover = default_storage.save("covers/deep/é.jpg", ContentFile(bytes(range(256))))
    odd = Album.objects.create(title=AWKWARD, duration=0.1 + 0.2, cover=cover, hidden=True)
    Withdrawal.objects.create(item=odd)
    Album.objects.create(title="Deleted, but its id is spent").delete()
    OutsideId.objects.create(item=first, value="service:album:1")
    TagId.objects.create(tag=tag, value="7")
    TagVote.objects.create(item=first, tag=tag, listener=listener)
    Play.objects.create(item=Song.objects.first(), listener=listener, played_at=timezone.now())
    Upload.objects.create(state="done", files=[["tags.csv", ""]], outcome={AWKWARD: [1.5, None]})
    rate(listener_of(editor), first, 0)
    tagging.edit_weights([first.pk], {tag.pk: 3})
    merging.merge_items(third, fourth)
    Override.objects.create(source=first, target=second, action="pin")
    edit = Edit.objects.create(by="editor", summary=f"Two\nlines\twith {AWKWARD}")
    Subject.objects.create(edit=edit, name=Subject.name_of(Album, first.pk))
    LogEntry.objects.log_actions(editor.pk, [first], CHANGE)
    clip_of(AudioFile.playable().first().song_id)

    for each in [*Method.objects.all(), method()]:
        runs.recompute(each, force=True)
    Unlisted.objects.get_or_create(run=method().current, item=odd)
    Pulse.objects.create(pk=1, at=timezone.now())
    search_index.refresh()

    study = PlaylistTest.objects.create(title="A test", level="album", titles_shown=True)
    study.methods.set([method()])
    study.chosen_queries.set([first, second, third, *Album.objects.visible()[5:8]])
    prepare_now(study, opens=True)
    trial = joining.join(study, "ticket", "yes", "address").next_trial()
    Hearing.objects.create(trial=trial, slot="query", seconds=3.5)
    voting.vote(trial, "A", "B")
    runs.request_run(Method.objects.get(slug="song-tags"))


def facts():
    """What a later release must still find in this home."""
    albums = list(Album.objects.visible().order_by("pk")[:5])
    preview = ListOptions(weights={Tag.objects.first().pk: 20})
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username="editor"))
    pages = ["/", "/admin/", albums[0].get_absolute_url(), Song.objects.first().get_absolute_url()]
    return {
        "lists": {a.key: [entry.item_id for entry in neighbors(method(), a.pk)] for a in albums},
        "preview": [entry.item_id for entry in neighbors(method(), albums[0].pk, preview)],
        "password": User.objects.get(username="editor").check_password(PASSWORD),
        "pages": [client.get(page).status_code for page in pages],
        "cover": default_storage.size(Album.objects.get(title=AWKWARD).cover.name),
    }
