"""The limit on calls without a token.

Django's caches either belong to one process or lose counts when two race, and a database write
would queue behind imports. So the counts live in a small file of slots that all processes lock.
"""

import fcntl
import ipaddress
import os
import struct
import time
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from catalog.addresses import client_address

MINUTE = 60
SLOTS = 2**20
"""Two addresses in one slot share an allowance, which is rare and passes within a minute."""

_SLOT = struct.Struct("dd")  # How many calls count against the caller, and as of when.


class AnonymousThrottle(BaseThrottle):
    """A caller may spend a minute's calls at once, and earns them back at an even pace."""

    delay = 0.0

    def allow_request(self, request: Request, view: Any) -> bool:
        rate: int = settings.REST_FRAMEWORK["ANONYMOUS_CALLS_A_MINUTE"]
        # An account alone lifts nothing: where sign-up is open, anyone can make one.
        if rate > 0 and not (request.auth or request.user.is_staff):
            with suppress(OSError):  # A full disk must not stop readers.
                self.delay = spend_call(client_address(request), rate)
        return not self.delay

    def wait(self) -> float:
        return self.delay


def spend_call(address: str, rate: int) -> float:
    """Count a call and return 0, or return the seconds until one will be allowed."""
    offset = _slot_of(address) * _SLOT.size
    file = os.open(settings.SEGUE_HOME / "api-calls", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(file, fcntl.LOCK_EX)
        calls, then = _SLOT.unpack(os.pread(file, _SLOT.size, offset).ljust(_SLOT.size, b"\0"))
        now = time.time()
        calls = max(min(calls, rate) - abs(now - then) * rate / MINUTE, 0) + 1
        if calls > rate:
            return float((calls - rate) * MINUTE / rate)
        os.pwrite(file, _SLOT.pack(calls, now), offset)
        return 0
    finally:
        os.close(file)


def _slot_of(address: str) -> int:
    if ":" in address:
        with suppress(ValueError):  # One IPv6 subscriber has a whole /64 to choose from.
            parsed = ipaddress.IPv6Address(address)
            address = str(parsed.ipv4_mapped or parsed.packed[:8].hex())
    digest = blake2b(f"{settings.SECRET_KEY} {address}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) % SLOTS
