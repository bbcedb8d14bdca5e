import pytest
from django.contrib.auth.models import Permission, User
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient


class Caller(APIClient):
    """A client whose addresses start at /api/v1/ and whose bodies are JSON."""

    def __init__(self, **defaults):
        super().__init__(**defaults)
        self.default_format = "json"

    def generic(self, method, path, *arguments, **options):
        path = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        return super().generic(method, path, *arguments, **options)

    def read(self, path, **query):
        response = self.get(path, query)
        assert response.status_code == 200, response.content
        return response.json()

    def titles(self, path, **query):
        return [row.get("title") or row["name"] for row in self.read(path, **query)["results"]]

    def write(self, path, body):
        response = self.post(path, body)
        assert response.status_code == 200, response.content
        return response.json()


@pytest.fixture(autouse=True)
def _own_call_counts(settings, tmp_path):
    settings.SEGUE_HOME = tmp_path


@pytest.fixture
def api(db):
    return Caller()


@pytest.fixture
def with_token(db):
    """A caller whose user has these permissions of the catalogue."""

    def make(*codenames, **fields):
        user = User.objects.create_user(f"user-{User.objects.count()}", **fields)
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        caller = Caller()
        caller.token = Token.objects.create(user=user)
        caller.credentials(HTTP_AUTHORIZATION=f"Token {caller.token.key}")
        return caller

    return make


@pytest.fixture
def owner(with_token):
    return with_token(is_superuser=True, is_staff=True)
