"""Reading a request's body and parameters."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import IO, Any

from rest_framework import exceptions, parsers
from rest_framework.request import Request
from rest_framework.serializers import ListField, Serializer

MOST_NAMED = 20


class JSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    """A misspelt name is refused, since passing over it would give a plausible wrong answer."""
    if unknown := [name for name in names if name not in known]:
        message = f"Unknown here. Choose from: {', '.join(known)}." if known else "Unknown here."
        # JSON can spell half a surrogate pair, which UTF-8 cannot.
        printable = (name[:100].encode(errors="replace").decode() for name in unknown[:MOST_NAMED])
        raise exceptions.ValidationError({name: [message] for name in printable})


def check_query(request: Request, known: Collection[str], repeatable: Collection[str] = ()) -> None:
    """Refuse what would be passed over: `?isrc=` must not find every song."""
    refuse_unknown(request.query_params, known)
    for name, values in request.query_params.lists():
        if not all(value.strip() for value in values):
            raise exceptions.ValidationError({name: ["Give a value, or leave the parameter out."]})
        if len(values) > 1 and name not in repeatable:
            raise exceptions.ValidationError({name: ["Give this parameter once."]})


def parameters(request: Request, described_by: type[Serializer[Any]]) -> dict[str, Any]:
    """The query's parameters, checked, with their defaults."""
    query = request.query_params
    fields = described_by._declared_fields
    lists = [name for name, field in fields.items() if isinstance(field, ListField)]
    check_query(request, fields, repeatable=lists)
    # As a plain mapping, since DRF takes a boolean that a form leaves out for false.
    given = {name: query.getlist(name) if name in lists else query[name] for name in query}
    values: dict[str, Any] = _reader(described_by).run_validation(given)
    return values


@cache
def _reader(described_by: type[Serializer[Any]]) -> Serializer[Any]:
    return described_by()
