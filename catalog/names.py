"""When two spellings are the same name."""

import re
import unicodedata
from hashlib import blake2b

NOBODY = frozenset(
    {"", "various", "various artists", "va", "v.a.", "v/a", "unknown", "unknown artist"}
    | {"<unknown>", "[unknown]", "(unknown)", "[unknown artist]", "[no artist]"}
)
"""Names that stand for no one artist, as `name_key` spells them."""

LONGEST_KEY = 500
"""In characters. PostgreSQL cannot index a text of more than about 2,700 bytes."""

_TAG_GAPS = re.compile(r"[\s\-\u00ad\u2010-\u2015\u2212]+")
_REISSUE = (
    r"re-?master(?:ed|is[ée]e?)?|deluxe|expanded|anniversary|reissue|bonus tracks?|explicit"
    r"|(?:album|single|lp|mono|stereo|clean) version|(?:special|collector'?s|limited) edition"
)
_NOTE_MARK = re.compile(r"[-–—(\[]")
_NOTE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]|\s[-–—]\s(?:(?!\s[-–—]\s)[^()\[\]])*")
_REISSUE_NOTE = re.compile(rf"\b(?:{_REISSUE})\b|^\W*(?:mono|stereo)\W*$")
_OTHER_TAKE = re.compile(r"\b(?:live|remix|acoustic|demo|instrumental)\b")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)


def tidy(text: str) -> str:
    """A name as it is stored: composed accents, and single spaces between words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def name_key(text: str) -> str:
    """Equal for names that differ only in case, spacing or how accents are encoded."""
    return tidy(text.casefold())


def tag_key(name: str) -> str:
    """Equal for "Hip-Hop", "hip hop" and "HIPHOP", but not for "C++" and "C#"."""
    key = name_key(name)
    return _TAG_GAPS.sub("", key) or key


def search_key(text: str) -> str:
    """Text as search compares it, without case or accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return tidy(bare.translate(_PLAIN_LETTERS))


def recording_title(title_key: str) -> str:
    """A title's key without notes such as "(2011 remaster)". A live take keeps its note."""
    if not _NOTE_MARK.search(title_key):
        return title_key
    return _NOTE.sub(_unless_reissue, title_key) or title_key


def _unless_reissue(note: re.Match[str]) -> str:
    text = note.group()
    if not _REISSUE_NOTE.search(text):
        return text
    return "".join(f" ({take})" for take in _OTHER_TAKE.findall(text))


def key_of_names(*names: str) -> str:
    """The exported id of something with no id of its own: artist, album and title, as it has."""
    key = " / ".join(name_key(name) for name in names if name)
    if len(key) > LONGEST_KEY:
        key = f"{key[: LONGEST_KEY - 20]} {blake2b(key.encode(), digest_size=8).hexdigest()}"
    return key
