"""The deployment page, run as it is written: nginx, gunicorn, workers and beat."""

import json
import re
import shlex
import ssl
import subprocess
import urllib.parse
import urllib.request
from uuid import uuid4

import boto3
import pytest

from benchmarks.servers import Server, answers, free_port, program, wait_for
from tests.operations.conftest import running
from tests.operations.site import ROOT, Site

PAGE = (ROOT / "docs/deployment.md").read_text()


class Nginx(Server):
    def __init__(self, upstream):
        self.upstream = upstream

    def set_up(self):
        subprocess.run(
            [
                *(program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"),
                *("-subj", "/CN=segue", "-addext", "subjectAltName=IP:127.0.0.1"),
                *("-keyout", "privkey.pem", "-out", "fullchain.pem"),
            ],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        written = re.search(r"```nginx\n(.*?)```", PAGE, re.DOTALL)[1]
        for public, local in {
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "127.0.0.1:8000": f"127.0.0.1:{self.upstream}",
            "/etc/ssl/segue": str(self.folder),
            "/var/log/nginx": str(self.folder),
        }.items():
            assert public in written
            written = written.replace(public, local)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {folders} {written} }}"
        )

    def command(self):
        return [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


class S3(Server):
    def command(self):
        return [program("moto_server"), "--host", "127.0.0.1", "--port", str(self.port)]


@pytest.fixture
def bucket(monkeypatch):
    with running(S3()) as server:
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.port}",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, value)
        yield boto3.resource("s3").create_bucket(Bucket="music")


def command_for(process, port):
    written = re.search(rf"^\| {process} \| `(.+?)`", PAGE, re.MULTILINE)[1]
    return shlex.split(written.replace(":8000", f":{port}"))


def test_the_deployment_page_works_as_written(tmp_path, database_url, redis):
    environment = {
        "DATABASE_URL": database_url,
        "CELERY_BROKER_URL": redis.url,
        "SEGUE_STORAGE": str(tmp_path / "shared"),
        "SEGUE_SECRET_KEY": uuid4().hex * 2,
        "SEGUE_HOSTS": "127.0.0.1",
        "SEGUE_HTTPS": "true",
        "SEGUE_PROXIES": "1",
    }
    with Site(tmp_path, **environment) as site, running(Nginx(site.port)) as nginx:
        checked = site.segue("check", "--deploy", "--fail-level", "WARNING")
        assert (checked.returncode, checked.stderr) == (0, "")
        for machine, process in enumerate(["Web server", "Worker", "Scheduler"]):
            site.start(*command_for(process, site.port), SEGUE_HOME=f"machine-{machine}")
        wait_for(lambda: answers(site.port) and site.health()["healthy"])
        site.do("stock", 100)
        site.do("add_editor")
        site.do("miss_the_daily_run")
        wait_for(lambda: site.do("is_settled") and "album-tags is published" in site.log)

        trust = ssl.create_default_context(cafile=nginx.folder / "fullchain.pem")
        cookies = urllib.request.HTTPCookieProcessor()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)
        browser = urllib.request.build_opener(*handlers, cookies)
        origin = f"https://127.0.0.1:{nginx.port}"
        assert len(json.load(browser.open(f"{origin}/api/v1/albums/1/similar/"))["results"]) == 10
        login = browser.open(f"{origin}/admin/")
        assert login.headers["Strict-Transport-Security"] == "max-age=31536000"
        html = login.read().decode()
        assert browser.open(origin + re.search(r'"(/static/.+?)"', html)[1]).read()
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', html)[1]
        form = {"username": "editor", "password": "not a secret", "csrfmiddlewaretoken": token}
        posted = urllib.parse.urlencode(form).encode()
        inside = browser.open(urllib.request.Request(login.url, posted, {"Origin": origin}))
        assert inside.url == f"{origin}/admin/"
        assert {c.name for c in cookies.cookiejar if c.secure} == {"csrftoken", "sessionid"}

        site.do("break_a_table")
        with pytest.raises(OSError, match="500"):
            browser.open(f"{origin}/albums/1/")
        wait_for(lambda: "ERROR django.request: Internal Server Error: /albums/1/" in site.log)
        assert "127.0.0.1" not in (nginx.folder / "segue.log").read_text()


def test_workers_share_a_run_through_s3(tmp_path, database_url, redis, bucket):
    shared = {"DATABASE_URL": database_url, "CELERY_BROKER_URL": redis.url}
    with Site(tmp_path, SEGUE_STORAGE="s3://music/segue", **shared) as site:
        site.do("stock", 2500)
        alone = site.do("stored_lists")
        site.pause()
        site.celery("beat")
        for machine in range(2):
            site.celery("worker", SEGUE_HOME=f"machine-{machine}")
        for _ in range(2):
            run = site.do("request_run")
            wait_for(lambda: not site.pause_file.exists() or len(site.paused_workers()) == 2)
            site.resume()
            wait_for(lambda run=run: site.do("current_run") == run)
        assert site.do("stored_lists") == alone
        wait_for(lambda: len(list(bucket.objects.filter(Prefix="segue/snapshots/"))) == 2)
        site.stop_all()

        site.do("store", "covers/deep/é.jpg")
        before = site.do("everything")
        assert site.segue("backup", "b.zip").returncode == 0
        bucket.objects.delete()
        assert site.segue("restore", "--overwrite", "b.zip").returncode == 0
        assert site.do("everything") == before
