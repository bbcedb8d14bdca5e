"""The demo's editor account."""

import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

USERNAME = "editor"


@transaction.atomic
def editor_password() -> str | None:
    """Make the account if it is missing. None if someone has since changed its password."""
    path = settings.SEGUE_HOME / "editor-password"
    editor = User.objects.filter(username=USERNAME).first()
    if editor is None:
        password = "-".join(secrets.token_hex(3) for _ in range(3))
        path.touch(mode=0o600)
        path.write_text(password)
        User.objects.create_superuser(USERNAME, password=password)
        return password
    password = path.read_text() if path.exists() else ""
    return password if editor.check_password(password) else None
