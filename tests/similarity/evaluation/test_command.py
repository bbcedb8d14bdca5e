import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from django.core.management import CommandError, call_command

from catalog.importing.writing import write_table
from similarity.evaluation import figures
from similarity.models import Method, Neighbor, Run
from similarity.models.evaluations import Evaluation
from tests.factories import make_album, publish
from tests.tastes import tasteful

pytestmark = pytest.mark.django_db


def evaluate(*arguments):
    output = io.StringIO()
    call_command("evaluate", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def findings(*arguments, level="song"):
    return json.loads(evaluate("--json", *arguments))[level]


def test_methods_are_compared_with_baselines_and_no_list_changes(rated):
    method, stored = publish("song-ratings"), list(Neighbor.objects.values())
    comparison = findings()["comparison"]
    plain = {each["method"]: each["plain"] for each in comparison["contenders"]}
    assert list(plain) == ["song-blend", "song-ratings", "song-tags", "random", "most-popular"]
    assert plain["song-blend"]["agreement"]["low"] > plain["most-popular"]["agreement"]["high"]
    assert plain["song-ratings"]["same_artist"]["value"] > plain["random"]["same_artist"]["high"]
    assert plain["most-popular"]["coverage"]["value"] == pytest.approx(11 / comparison["items"])
    assert "song-sound is left out: none of these songs has audio." in comparison["notes"]
    assert any("too little data to trust" in note for note in comparison["notes"])
    assert list(Neighbor.objects.values()) == stored
    assert Run.objects.get() == method.current


def test_the_table_and_charts_show_the_stored_figures(rated, tmp_path):
    table = evaluate("song-ratings", "--charts", tmp_path / "charts")
    ours = Evaluation.objects.get().findings["song"]["comparison"]["contenders"][0]
    for lists in ("plain", "shown"):
        assert "{value:.3f} ({low:.3f}–{high:.3f})".format(**ours[lists]["agreement"]) in table
    charts = {path.stem: ElementTree.parse(path) for path in (tmp_path / "charts").iterdir()}
    assert {"song-agreement", "song-bias", "song-histogram", "song-matrix"} < set(charts)
    assert "song-content" not in charts
    assert "<b>Artist" in "".join(charts["song-matrix"].getroot().itertext())


def test_the_papers_figures_can_be_narrowed_and_the_best_bias_adopted(rated, ratings):
    drawn = findings("song-ratings", "--tag", "JAZZ", "--most-rated", 60, "--adopt-bias")["figures"]
    counts = ratings.filter(tag="jazz")["song_id"].value_counts()["count"]
    assert drawn["items"] == 60
    assert sum(count for _, count in drawn["histogram"]) == counts.top_k(60).sum()
    assert [label for label, count in drawn["histogram"] if count] == ["20", "70", "100"]
    assert [bias for bias, _ in drawn["bias"]] == list(range(0, 101, 10))
    assert dict(drawn["bias"])[drawn["best_bias"]] == max(dict(drawn["bias"]).values())
    assert Method.objects.get(slug="song-ratings").params == {"bias": drawn["best_bias"]}
    scores, artists = np.array(drawn["matrix"]["scores"]), np.array(drawn["matrix"]["artists"])
    np.testing.assert_allclose(scores, scores.T, atol=1e-3)
    same = artists[:, None] == artists
    assert scores[same].mean() > scores[~same].mean()


def test_content_is_set_against_ratings_on_the_songs_that_have_both():
    items = tasteful()
    noise = np.random.default_rng(0).normal(size=items.sound.shape)
    noise[::3] = np.nan
    drawn = figures.draw(replace(items, sound=np.float32(noise)), "song", 1000, lambda *_: None)
    assert drawn["content"]["Rating score"]["low"] > drawn["content"]["Content score"]["high"]


def test_with_plays_alone_it_says_that_the_bias_cancels_out(ratings):
    write_table(ratings.select("song_id", "artist", "listener", plays=pl.lit(3)))
    drawn = findings("song-ratings", "--adopt-bias")["figures"]
    assert (drawn["bias"], drawn["best_bias"]) == ([], None)
    assert "the bias cancels out" in drawn["notes"]["bias"]
    assert Method.objects.get(slug="song-ratings").params == {}


def test_with_tags_alone_it_measures_what_it_can_on_a_sample():
    albums = [(str(n), f"Artist {n // 3}", f"tag {n // 6}") for n in range(150)]
    write_table(pl.DataFrame(albums, ["album_id", "artist", "tag"], orient="row"))
    comparison = findings("album-tags", "--sample", 120, level="album")["comparison"]
    plain = comparison["contenders"][0]["plain"]
    assert {name: each["value"] for name, each in plain.items()} == {
        "coverage": 1,
        "same_artist": 2,
    }
    assert "too little data to measure agreement" in comparison["notes"][0]
    assert "a sample of 120 of 150 albums" in comparison["notes"][1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nonesuch"], "no method “nonesuch”"),
        (["--tag", "polka"], "no tag “polka”"),
        (["--sample", "3"], "--sample: .* 100"),
        (["--most-rated", "-1"], "--most-rated: "),
        (["--charts", __file__], "Cannot make the folder"),
        (["song-ratings"], "nothing to evaluate. It takes songs with"),
    ],
)
def test_what_cannot_be_done_is_named(arguments, message):
    make_album("Alone", tags={"rock": 20})
    with pytest.raises(CommandError, match=message):
        evaluate(*arguments)
