"""The API's part of Django's settings."""

from typing import Any

from segue import environment

DESCRIPTION = """\
Similar albums and songs, each with its score and the reason that it is there.

An `id` is Segue's own. To start from one of yours, look it up with `?external_id=`.

Reading is open unless the site is private. Writing needs a token, which
`segue drf_create_token USERNAME` makes: press Authorize, and enter `Token` and the key.
A write takes one row or a list of them, whose fields are the columns of an import file.
"""
TOKEN_SCHEME = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "description": "The word `Token`, a space, and the key.",
}

REST_FRAMEWORK: dict[str, Any] = {
    "ANONYMOUS_CALLS_A_MINUTE": environment.number("SEGUE_API_RATE", 300, 0, 10**9),
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["segue.api.access.MayRead", "segue.api.access.WritesNeedToken"],
    "DEFAULT_THROTTLE_CLASSES": ["segue.api.throttling.AnonymousThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["segue.api.parsing.JSONParser"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "segue.api.errors.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Segue API",
    "VERSION": "1",
    "DESCRIPTION": DESCRIPTION,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["segue.api.access.MayRead"],
    "APPEND_COMPONENTS": {"securitySchemes": {"tokenAuth": TOKEN_SCHEME}},
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "TAGS": [{"name": name} for name in ("lists", "albums", "songs", "artists", "tags", "ratings")],
}
