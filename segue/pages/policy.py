"""What a page may load. No script or style is inline, and none comes from another site."""

SELF = "'self'"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "https:", "http:"],  # Owners' covers live on their own sites.
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": [SELF],
        "frame-ancestors": ["'none'"],
    }
}


def frame_ancestors(origins: list[str]) -> list[str]:
    """Who may frame the slider. An origin is often typed with a space before or a slash after."""
    return [SELF, *(origin.strip().rstrip("/") for origin in origins if origin.strip())]
