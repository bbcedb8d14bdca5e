import pytest
from django.core.files.storage import default_storage

from catalog import jobs
from catalog.models import AudioFile, Item, Tag
from catalog.models.jobs import JobError
from listening.models import Ballot, Preparation, Study
from listening.preparing import states
from similarity.models import Method, Placement


def copies(study):
    return default_storage.listdir(study.folder)[1]


def test_deleting_the_whole_catalogue_changes_no_trial_and_loses_no_vote(opened, visitor, songs):
    study = opened(seconds_to_hear=0, pool_tag=Tag.objects.get(name="jazz"), queries=songs[:2])
    someone = visitor(study).join()
    someone.vote(0, 2)
    title = someone.participant.next_trial().query.stimulus.title
    before = {clip: someone.get(clip).content for clip in someone.clips()}

    for clip in AudioFile.objects.values_list("clip", flat=True):
        default_storage.delete(clip)
    for model in (AudioFile, Item, Tag, Placement, Method):
        model.objects.all().delete()

    assert {clip: someone.get(clip).content for clip in someone.clips()} == before
    assert next(iter(before.values())) == title.encode()
    someone.vote(0, 1)
    assert Ballot.objects.count() == 2
    states.close(study)
    assert "Songs by ratings" in someone.get(f"{someone.url}results/").text


def test_a_song_whose_audio_cannot_be_read_is_replaced_and_named(opened, songs):
    AudioFile.objects.filter(song=songs[5]).update(clip="")
    study = opened(query_count=24)
    assert not study.stimuli.filter(title="Tune 05").exists()
    assert {len(row) for query in study.queries.all() for row in query.lists} == {3}
    assert "Left out 1 whose audio could not be read, such as “Tune 05”." in study.record["notes"]


def test_preparing_again_gives_the_same_lists_and_keeps_one_copy_of_each_clip(draft):
    def frozen():
        titles = dict(study.stimuli.values_list("pk", "title"))
        queries = study.queries.order_by("pk")
        return [[titles[pk] for row in query.lists for pk in row] for query in queries]

    study = draft()
    states.prepare_now(study, opens=False)
    tried = frozen()
    assert study.state == "draft"
    states.prepare_now(study, opens=True)
    assert frozen() == tried
    assert len(copies(study)) == study.stimuli.count()


def test_an_opened_study_cannot_be_prepared_again(opened, visitor):
    study = opened()
    visitor(study).join()
    with pytest.raises(JobError, match="can no longer change"):
        states.request_preparation(study, opens=True)
    assert study.participants.count() == 1


def test_editing_a_draft_cancels_its_opening(draft):
    study = draft()
    states.request_preparation(study, opens=True)
    job = Preparation.objects.get()
    job.watcher = lambda progress, step: progress > 0.5 and states.thaw(Study.objects.get())
    jobs.perform(job)
    study.refresh_from_db()
    assert (study.state, study.prepared_at, study.queries.count()) == ("draft", None, 0)


def test_deleting_a_study_deletes_its_clips(opened, django_capture_on_commit_callbacks):
    study = opened()
    assert copies(study)
    with django_capture_on_commit_callbacks(execute=True):
        study.delete()
    assert copies(study) == []
