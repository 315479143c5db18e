"""Build the wheel, install it in a new environment outside the checkout, and look at its demo."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import venv
from argparse import ArgumentParser
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from zipfile import ZipFile

from pypdf import PdfReader

from tests.support.compose import ROOT
from tests.support.services import PATIENCE, free_port, tidy_up_on_signals

PACKAGES = ("api", "casino", "games", "ledger")
FEWEST_PAGES = 5


def build_wheel(folder):
    """From what the image is built from, in a copy, so that no earlier build can leak into it."""
    source = folder / "source"
    source.mkdir()
    for name in re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if name in PACKAGES:
            shutil.copytree(
                ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, source)
    ours = [path for package in PACKAGES for path in (source / package).rglob("*")]
    files = {str(path.relative_to(source)) for path in ours if path.is_file()}
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source)
    shutil.rmtree(source)
    [wheel] = folder.glob("*.whl")
    left_out = files - set(ZipFile(wheel).namelist())
    assert not left_out, f"The wheel lacks {sorted(left_out)}."
    print(f"{wheel.name} holds all {len(files)} files.")
    return wheel


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    assert result.returncode == 0, result.stdout + result.stderr


def clean_environment():
    ours = ("CASINO_", "DJANGO_", "PYTHONPATH")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


class Browser:
    def __init__(self, site):
        self.site = site
        self.opener = build_opener(HTTPCookieProcessor, ProxyHandler({}))

    def open(self, link, form=None, **headers):
        """Anything but a 200 raises."""
        url = urljoin(self.site, link)
        assert url.startswith(self.site), f"{link} needs another host."
        request = Request(url, form and urlencode(form).encode(), headers)
        with self.opener.open(request, timeout=PATIENCE) as reply:
            return reply.url, reply.read()

    def page(self, link, form=None):
        """Its address and text, once its styles, scripts and images have loaded too."""
        url, content = self.open(link, form)
        text = content.decode()
        parts = links(text, "link|script|img")
        assert any(".css" in part for part in parts), f"{link} has no styles."
        for part in parts:
            assert self.open(urljoin(url, part))[1], f"{part} is empty."
        return url, text


def links(text, tags):
    found = re.findall(f'<(?:{tags})\\s[^>]*?(?:href|src)="(?!#|data:)([^"]+)"', text)
    return sorted(set(map(html.unescape, found)))


def check_pages(browser, shown):
    browser.page("/api/docs")
    url, form = browser.page("/")
    [csrf] = set(re.findall('name="csrfmiddlewaretoken" value="([^"]+)"', form))
    login = {"username": shown["Username"], "password": shown["Password"]}
    _, home = browser.page(url, login | {"csrfmiddlewaretoken": csrf})
    pages = [link for nav in re.findall("(?s)<nav.*?</nav>", home) for link in links(nav, "a")]
    assert len(pages) >= FEWEST_PAGES, "The console did not let the demo's manager in."
    for link in pages:
        browser.page(link)
    print(f"The API's page and {len(pages)} of the console's load, with their styles.")


def check_pdfs(browser, shown, folder):
    token = {"Authorization": f"Bearer {shown['Token']}"}
    [round] = json.loads(browser.open("/api/v1/rounds?status=settled&limit=1", **token)[1])[
        "results"
    ]
    _, dossier = browser.open(f"/api/v1/rounds/{round['id']}/dossier", **token)
    reports = [path.read_bytes() for path in (folder / "var/demo/reports").rglob("*.pdf")]
    assert reports, "The demo wrote no PDF."
    for pdf in (dossier, *reports):
        assert PdfReader(BytesIO(pdf)).pages[0].extract_text().strip()
    print(f"A dossier and {len(reports)} reports are PDFs with text in them.")


def check_demo(casino, folder):
    port = free_port()
    command = [casino, "demo", "--port", str(port)]
    options = {"cwd": folder, "env": clean_environment(), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as demo:
        try:
            shown = {}
            for line in demo.stdout:
                if "still serving" in line:
                    break
                label, _, value = line.partition(":")
                shown[label] = value.strip()
            assert "Token" in shown, "The demo stopped early."
            browser = Browser(f"http://127.0.0.1:{port}/")
            check_pdfs(browser, shown, folder)
            check_pages(browser, shown)
        finally:
            demo.terminate()
    assert demo.returncode == 0, f"The demo ended with status {demo.returncode}."


def main():
    parser = ArgumentParser(prog="make wheel", description=__doc__)
    parser.add_argument("--git", action="store_true", help="install the last commit by its git URL")
    args = parser.parse_args()
    tidy_up_on_signals()
    with TemporaryDirectory(prefix="casino-wheel-") as name:
        folder = Path(name)
        source = f"git+{ROOT.as_uri()}" if args.git else build_wheel(folder)
        venv.create(folder / "env", with_pip=True, symlinks=True)
        run(folder / "env/bin/pip", "install", source)
        check_demo(folder / "env/bin/casino", folder)


if __name__ == "__main__":
    main()
