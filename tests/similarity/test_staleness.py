import pytest

from catalog.models import Revision
from similarity.runs import is_stale
from tests.factories import publish


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("slug", "inputs"),
    [
        ("song-tags", {"items", "tags"}),
        ("song-ratings", {"items", "ratings"}),
        ("song-content", {"items", "audio"}),
        ("song-sound", {"items", "audio", "tags"}),  # Its genre-gram is fitted on tags.
        ("song-blend", {"items", "audio", "tags", "ratings"}),
    ],
)
def test_a_method_is_stale_after_a_change_to_what_it_reads_and_no_other(slug, inputs):
    method, numbers = publish(slug), Revision.numbers()
    assert {name for name in numbers if is_stale(method, numbers | {name: 9})} == inputs
