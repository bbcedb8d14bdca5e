"""The names that files give to our columns, best first. Case, spaces and punctuation do not count.

A few of ours exist only here. `headers` and `parsing` turn them into columns of the typed table.
"""

_SPELLINGS = {
    "artist": "artist_name artists artist_names track_artist song_artist performer band",
    "artist_id": "performer_id",
    "artist_mbid": "musicbrainz_artist_id mb_artist_id",
    "album_artist": "album_artist_name album_artists release_artist",
    "album_artist_mbid": "musicbrainz_album_artist_id mb_album_artist_id",
    "album": "album_title album_name release release_title release_name albums",
    "album_id": "release_id",
    "album_mbid": "release_mbid musicbrainz_album_id musicbrainz_release_id mb_album_id",
    "album_uri": "spotify_album_uri",
    "song": "song_title song_name track_title track_name recording_name recording track",
    "song_id": "track_id recording_id",
    "song_mbid": "track_mbid recording_mbid musicbrainz_track_id musicbrainz_recording_id",
    "song_uri": "track_uri spotify_track_uri",
    "year": "release_year release_date released",
    "album_year": "album_release_date",
    "url": "link web_url page_url share_url permalink track_url song_url",
    "cover_url": "cover_art_url image_url picture_url artwork_url",
    "album_cover_url": "album_image_url album_image",
    "license": "licence license_url licence_url license_ccurl",
    "credit": "credits attribution",
    "disc_number": "disc disc_no disc_num disk disk_number",
    "track_number": "track_no track_num track_nr",
    "duration": "length seconds duration_s duration_sec duration_seconds track_duration",
    "duration_ms": "track_duration_ms length_ms milliseconds",
    "tag": "tag_name tag_value keyword",
    "tag_kind": "tag_type tag_category",
    "tags": "tag_list keywords",
    "genres": "genre artist_genres",
    "styles": "style",
    "moods": "mood",
    "instruments": "instrument",
    "weight": "tag_weight",
    "count": "votes vote_count tag_count tag_votes",
    "listener": "listener_id user_id user listener_name user_name customer_id member_id",
    "rating": "stars my_rating user_rating rating_value score",
    "plays": "play_count listen_count listens scrobbles times_played",
    "played_at": "listened_at scrobbled_at uts timestamp ts rated_at date_time utc_time",
    "audio": "audio_file",
}
SYNONYMS = {ours: theirs.split() for ours, theirs in _SPELLINGS.items()}

VAGUE = ("title", "name", "id", "item", "item_id", "mbid", "date", "time")
"""Names whose meaning depends on the other columns."""
