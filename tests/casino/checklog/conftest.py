import io

import pytest
from msgspec import to_builtins

from casino.checklog import check_log, parse_options
from casino.checklog.report import summarise


@pytest.fixture(scope="session")
def check():
    """Check a log, and give its JSON with `found`: each finding's line and kind."""

    def check(content, **options):
        data = content.encode() if isinstance(content, str) else content
        with check_log(file=io.BytesIO(data), options=parse_options(options)) as result:
            findings = list(result.findings())
            return to_builtins(summarise(result)) | {
                "found": [(line, kind) for line, kind, _ in findings],
                "details": [detail for *_, detail in findings],
                "said": " ".join(result.reading),
            }

    return check
