import os
from unittest.mock import patch

import pytest


@pytest.fixture
def own_environment():
    """A command that is run in the tests' process sets variables, which must not outlive it."""
    with patch.dict(os.environ):
        yield
