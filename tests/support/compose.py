from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def as_arguments(service):
    """What a service gives to `casino`, kept to loopback."""
    _, *arguments = SERVICES[service]["command"]
    return ["127.0.0.1" if each == "0.0.0.0" else each for each in arguments]
