"""The product's own settings, with one more route and no limit that a load could reach."""

import os

from casino.settings import *  # noqa: F403

ROOT_URLCONF = os.environ.get("BENCH_URLS", "tests.bench.bare")
CASINO_RATE_LIMIT = 1_000_000  # on a fast machine, one token's polls pass the usual limit
