"""The URL that an app already has works, or creation says what is wrong with it."""

import socket
import subprocess
import traceback
from urllib.parse import quote

import pytest

from agentickit_pai import Limits
from tests.support.wire import post, text_of

PASSWORD = "hunter2/?#@[]%"


@pytest.fixture(autouse=True)
def secret(provider, monkeypatch):
    monkeypatch.setenv("AGENTICKIT_SECRET", "s" * 32)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test"
    )
    subprocess.run([*command.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)
    return folder


@pytest.fixture
def is_used(redis_server, certificate, provider, endpoint):
    """Whether a request leaves its budget in database 3 of a Redis that has a password, a port and a port for TLS."""
    port, tls_port = free_port(), free_port()
    settings = {"tls-cert-file": certificate / "cert", "tls-key-file": certificate / "key", "tls-auth-clients": "no"}
    settings |= {"bind": "127.0.0.1", "port": port, "tls-port": tls_port}
    redis_server.command("CONFIG", "SET", *(str(word) for pair in settings.items() for word in pair))
    redis_server.command("ACL", "SETUSER", "app", "on", f">{PASSWORD}", "~*", "&*", "+@all")
    login = f"app:{quote(PASSWORD, safe='')}@127.0.0.1"
    places = {"tcp": f"{login}:{port}", "tls": f"{login}:{tls_port}", "ca": certificate / "cert"}

    def is_used(url):
        provider.will("Hello.")
        url = url.format(socket=redis_server.path, **places)
        response = post(endpoint(redis=url, user=lambda _: "ada", limits=Limits(tokens_per_day=1_000)))
        return "db3" in redis_server.command("INFO", "keyspace") and text_of(response) == "Hello."

    return is_used


@pytest.mark.parametrize(
    "url",
    [
        "redis://{tcp}/3",
        "redis://{tcp}?db=3&protocol=3&decode_responses=True&health_check_interval=30&client_name=me@work",
        "redis://{tcp}/3?family=0",
        "redis://{tcp}/3?client_class=django_redis.client.DefaultClient&ssl=false",
        "valkey://{tcp}/3",
        ' "redis://{tcp}/3"\r\n',
        "redis+socket://{socket}?virtual_host=3",
        "rediss://{tls}/3?ssl_cert_reqs=none",
        "rediss://{tls}/3?ssl_cert_reqs=CERT_NONE",
        "valkeys://{tls}/3?ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={ca}",
        "redis://{tls}/3?ssl=True&abortConnect=False&ssl_ca_certs={ca}",
    ],
)
def test_a_url_that_was_written_for_another_client_works(url, is_used):
    assert is_used(url)


@pytest.mark.parametrize(
    "url", ["rediss://{tls}/3?ssl_cert_reqs=CERT_REQUIRED", "redis://{tls}/3?ssl=true", "redis://{tcp}/3?tls=true"]
)
def test_a_url_that_asks_for_tls_gets_no_less(url, is_used):
    assert not is_used(url)


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("redis://:hunter2@host/0?socket_timeout=5&pool_size=9&db=1", '"pool_size"'),
        ("redis://:hunter2@host/0?socket_timeout=soon", '"socket_timeout"'),
        ("redis://:hunter2@host/0?timeout=5", '"timeout"'),
        ("redis://:hunter2@host/0?protocol=4", '"protocol"'),
        ("redis://:hunter2@host/0?retry=3", '"retry"'),
        ("redis://:hunter2@host/0?credential_provider=iam", '"credential_provider"'),
        ("redis://:hunter2@host?db=-1", '"db"'),
        ("redis://:hunter2@host/0?ssl_cert_reqs=required", '"ssl_cert_reqs".*rediss://'),
        ("redis://:hunter2@host/0?sslmode=require", '"sslmode".*rediss://'),
        ("rediss://:hunter2@host/0?ssl=false", '"ssl"'),
        ("rediss://:hunter2@host/0?ssl_cert_reqs=maybe", '"ssl_cert_reqs"'),
        ("rediss://:hunter2@host/0?ssl_ca_certs=/no/such/file", '"ssl_ca_certs"'),
        ("redis://:hunter2@host/cache", "database"),
        ("redis://:hunter2@host:port/0", "port"),
        ("redis://:hunter2@host:99999/0", "port"),
        ("redis://:hunter2@${REDIS_HOST}:6379", "host"),
        ("redis://host:6380,password=hunter2,ssl=True", "port"),
        ("redis://:hunter2/x@host", "Percent-encode"),
        ("redis://:1234/hunter2@host", "Percent-encode"),
        ("redis://:1234?hunter2=x@host", "Percent-encode"),
        ("redis://:1234#hunter2@host", "Percent-encode"),
        ("redis://:[hunter2]@host", "Percent-encode"),
        ("unix://redis.sock?password=hunter2", "whole path"),
        ("sentinel://:hunter2@host:26379/0", "master_for"),
        ("host:6380,password=hunter2,ssl=True", "must be a URL"),
    ],
)
def test_creation_names_what_cannot_work_and_never_the_password(url, named, handler):
    with pytest.raises(ValueError, match=named) as refusal:
        handler(redis=url)

    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


def test_creation_does_not_connect(redis_server, handler):
    def connections():
        return redis_server.command("INFO", "stats")["total_connections_received"]

    before = connections()
    handler(redis=redis_server.url)

    assert connections() == before + 1
