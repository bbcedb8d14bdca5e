"""The cache that rate limits count in. Losing it must not take the site down."""

from collections.abc import Callable
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache


def _forwarded(method: str) -> Callable[..., Any]:
    def call(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        try:
            return getattr(self.shared, method)(*args, **kwargs)
        except self.failures:
            return getattr(self.own, method)(*args, **kwargs)

    return call


class SharedCache(BaseCache):
    """In Redis or in a folder. While that is away or full, each process keeps its own."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.own = LocMemCache(location, params)
        self.shared: BaseCache
        self.failures: tuple[type[Exception], ...] = (OSError,)
        if "://" in location:
            from django.core.cache.backends.redis import RedisCache
            from redis import RedisError

            options = {"socket_connect_timeout": 1, "socket_timeout": 1}
            self.shared = RedisCache(location, params | {"OPTIONS": options})
            self.failures += (RedisError,)
        else:
            self.shared = FileBasedCache(location, params)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        # A full disk still reads, so what could not be written there is looked for first.
        if self.own.has_key(key, version):
            return self.own.get(key, default, version)
        return _forwarded("get")(self, key, default, version)

    def set(self, key: str, *args: Any, **kwargs: Any) -> None:
        self.own.delete(key)
        _forwarded("set")(self, key, *args, **kwargs)

    def delete(self, key: str, version: int | None = None) -> bool:
        return bool(self.own.delete(key, version) | _forwarded("delete")(self, key, version))

    def clear(self) -> None:
        self.own.clear()
        self.shared.clear()

    add = _forwarded("add")
    touch = _forwarded("touch")
