"""The manual, held to the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.test_access import WHO_MAY
from tests.catalogue import PAGE, catalogue
from tests.support.processes import MANAGE, answers, eventually
from tests.support.services import free_port

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEXT_STEP = "-- next step --"


def test_the_walk_through_goes_as_it_says(home, tmp_path):
    page = (ROOT / "docs/walkthrough.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```\n(?:```text\n(.*?)\n```)?", page, re.DOTALL)
    port = free_port()
    home.start("serve", "--port", port)
    eventually(lambda: answers(port))
    script = f"set -e; casino() {{ '{sys.executable}' '{MANAGE}' \"$@\"; }}\n" + "".join(
        f"{commands}echo '{NEXT_STEP}'\n" for commands, _ in steps
    )
    ran = subprocess.run(
        ["bash", "-c", script.replace(":8000/", f":{port}/")],
        env=home.env,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert len(steps) == page.count("```sh")
    for (_, shown), printed in zip(steps, ran.stdout.split(NEXT_STEP)[:-1], strict=True):
        pieces = map(re.escape, re.split("[…\n]+", shown))
        assert re.search(".*".join(pieces), printed, re.DOTALL), f"{shown}\n\n{printed}"
    assert (tmp_path / "bank.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        assert not anchor or anchor in anchors, link


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_catalogue_of_events_is_as_they_are_declared():
    assert PAGE.read_text() == catalogue(), "Run `python -m tests.catalogue`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_route_that_is_named_exists(page):
    """A page may give only the end of a route, under a heading that has its start."""
    for method, path in re.findall(r"\b(GET|POST|PUT|PATCH|DELETE) (/[\w/{}-]+)", page.read_text()):
        end = re.sub(r"\{\w+\}|(?<=/)\d+", "{}", path.removeprefix("/api/v1"))
        assert any(each.startswith(method) and each.endswith(end) for each in WHO_MAY), path
