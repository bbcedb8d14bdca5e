from catalog.models import imports as imports
from catalog.models.audio import AudioFile
from catalog.models.items import Album, Artist, Item, Kind, OutsideId, Song
from catalog.models.jobs import Job
from catalog.models.listeners import Listener, Play, Rating
from catalog.models.revisions import Input, Revision
from catalog.models.tags import Tag, TagVote, TagWeight

__all__ = [
    "Album",
    "Artist",
    "AudioFile",
    "Input",
    "Item",
    "Job",
    "Kind",
    "Listener",
    "OutsideId",
    "Play",
    "Rating",
    "Revision",
    "Song",
    "Tag",
    "TagVote",
    "TagWeight",
]
