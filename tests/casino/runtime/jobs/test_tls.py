import shutil

import pytest
import redis

from tests.support.processes import eventually
from tests.support.services import Redis

pytestmark = pytest.mark.skipif(
    not (Redis.installed() and shutil.which("openssl")), reason="needs Redis and openssl"
)


class SecureRedis(Redis):
    """Its certificate is its own authority, and names 127.0.0.1 alone."""

    def prepare(self):
        self.certificate = self.folder / "certificate.pem"
        self.url = f"rediss://127.0.0.1:{self.port}/0?ssl_ca_certs={self.certificate}"
        self.run(
            *("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=Redis"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem"),
            *("-out", self.certificate),
        )

    def command(self):
        return [
            *("redis-server", "--bind", "127.0.0.1", "--port", 0, "--save", ""),
            *("--tls-port", self.port, "--tls-auth-clients", "no"),
            *("--tls-cert-file", self.certificate, "--tls-key-file", "key.pem"),
        ]


@pytest.mark.parametrize(
    ("address", "refused_as"),
    [
        ("127.0.0.1:{port}/0", "certificate verify failed: self"),
        ("localhost:{port}/0?ssl_ca_certs={certificate}", "Hostname mismatch"),
        ("127.0.0.1:{port}/0?ssl_ca_certs={certificate}", None),
        ("localhost:{port}/0?ssl_cert_reqs=none", None),
    ],
)
def test_a_certificate_is_checked_unless_the_url_says_not(home, address, refused_as):
    with SecureRedis() as broker, redis.Redis.from_url(broker.url) as client:
        home.env["REDIS_URL"] = "rediss://" + address.format(**vars(broker))
        home.start("worker")
        eventually(lambda: client.dbsize() or "certificate" in home.log.read_text())
        if refused_as:
            assert refused_as in home.log.read_text()
            assert not client.dbsize()
        else:
            assert "certificate" not in home.log.read_text()
        home.stop()
