"""The product's own settings, with one more route."""

from casino.settings import *  # noqa: F403

ROOT_URLCONF = "tests.bench.bare"
