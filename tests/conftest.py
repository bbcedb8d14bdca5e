import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connections
from hypothesis import settings as hypothesis_settings

ROOT = Path(__file__).parent.parent

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path_factory):
    """Each test has its own storage, and an empty cache."""
    location = {"location": tmp_path_factory.mktemp("files")}
    settings.STORAGES = settings.STORAGES | {
        "default": settings.STORAGES["default"] | {"OPTIONS": location}
    }
    cache.clear()


@pytest.fixture
def segue(tmp_path):
    """Run the real command in a process of its own, on an empty SQLite home in `tmp_path`."""

    def run(*arguments, check=True, **environment):
        home = {"SEGUE_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
        result = subprocess.run(
            [sys.executable, ROOT / "manage.py", *map(str, arguments)],
            env=os.environ | home | {"DJANGO_SETTINGS_MODULE": "segue.settings"} | environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == 0 or not check, result.stderr
        return result

    return run


@pytest.fixture
def browser(monkeypatch):
    """The machine's own Chromium."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed.")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()
        connections.close_all()  # Those opened under Playwright's loop are its own.


# Playwright waits for what is hidden, but not for a new page's scripts to take hold.
HIDDEN_UNTIL_SCRIPTS_HAVE_RUN = """{
  const veil = new CSSStyleSheet();
  veil.replaceSync("html { visibility: hidden }");
  document.adoptedStyleSheets = [veil];
  addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = []));
}"""


@pytest.fixture
def page(browser, live_server):
    """A tab on the live server. A script error or a security policy breach fails the test."""
    tab = browser.new_context(base_url=live_server.url).new_page()
    tab.add_init_script(HIDDEN_UNTIL_SCRIPTS_HAVE_RUN)
    problems = []
    tab.on("pageerror", lambda error: problems.append(str(error)))
    tab.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
    yield tab
    assert problems == []
