from datetime import date, timedelta

from django.utils import timezone


def test_the_record_of_the_day_has_a_list_on_every_day(client, shop, monkeypatch):
    with_lists = {album.pk for album in (shop.album, *shop.similar)}
    for days in range(40):
        today = date(2027, 1, 1) + timedelta(days)
        monkeypatch.setattr(timezone, "localdate", lambda today=today: today)
        assert client.get("/").context["featured"].pk in with_lists, today
