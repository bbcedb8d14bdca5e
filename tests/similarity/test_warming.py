import threading

import pytest

from catalog import tagging
from similarity import live, warming
from similarity.lists import ListOptions, neighbors
from tests.factories import make_album, publish


@pytest.mark.django_db
def test_nothing_waits_while_the_kernel_compiles(monkeypatch):
    source, jazz, rock = (make_album(tag, tags={tag: 20}) for tag in ("jazz", "jazz", "rock"))
    method = publish("album-tags")
    weights = {tagging.tag_named("jazz").pk: 0, tagging.tag_named("rock").pk: 20}
    tagging.edit_weights([source.pk], weights)
    compiled = threading.Event()
    monkeypatch.setattr(live, "warm_up", lambda: compiled.wait(30))
    warming.start()
    assert [entry.item_id for entry in neighbors(method, source.pk)] == [jazz.pk]
    with pytest.raises(warming.WarmingUpError):
        neighbors(method, source.pk, ListOptions(weights=weights))
    compiled.set()
    warming._threads.pop().join()
    assert [entry.item_id for entry in neighbors(method, source.pk)] == [rock.pk]
