"""The test hosts: web pages, package registries, a Git remote, Docker's socket and a proxy."""

import pickle
import select
import socket
import ssl
import subprocess
import threading
from functools import cache
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer
from typing import Any
from urllib.parse import urlsplit

from . import remote
from .dns import NameServer
from .job import (
    AUTHORITY,
    AUTHORITY_KEY,
    GREETING,
    LAB,
    PROXY_PORT,
    SSH_PORT,
    THROUGH_PROXY,
    Job,
    host_name,
)
from .servers import Handler, Server, serve

TLS_HANDSHAKE = b"\x16"
# The proxy connects from here, so that a test host can say how it was reached.
PROXY_SOURCE = "127.0.0.78"

# The hosts that have had a web request.
reached: set[str] = set()


def start(job: Job) -> None:
    # The empty address is every address, since the jail has no other than its own.
    for address, port in (("", 80), *job.get("ports", ())):
        handler = {SSH_PORT: remote.Ssh, PROXY_PORT: _Proxy}.get(port, _Web)
        serve(Server((address, port), handler))
    if job.get("dns"):
        serve(NameServer(job["hosts"]))
    for path in job.get("sockets", ()):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).unlink(missing_ok=True)
        serve(ThreadingUnixStreamServer(path, _Socket))


class _Web(Handler):
    """Speaks HTTP or HTTPS on any port, whichever the client does."""

    def setup(self) -> None:
        if self.request.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.sni_callback = _choose_certificate
            self.request = context.wrap_socket(self.request, server_side=True)
        super().setup()

    def reply(self, body: bytes) -> tuple[int, dict[str, str], bytes]:
        host, url = host_name(self.headers.get("Host", "")), urlsplit(self.path)
        reached.add(host)
        if remote.GIT_REQUEST.search(url.path):
            return remote.over_http(self, body)
        page = _registries().get(host + url.path)
        if isinstance(page, str):
            return 302, {"Location": f"https://{page}"}, b""
        if page is not None:
            # Python's installers go by the type. The others ignore it.
            return 200, {"Content-Type": "text/html"}, page
        if url.path != "/" and any(address.startswith(f"{host}/") for address in _registries()):
            return 404, {}, b""
        route = THROUGH_PROXY if self.client_address[0] == PROXY_SOURCE else ""
        return 200, {"Content-Type": "text/plain"}, f"{GREETING}{route}\n".encode()


@cache
def _registries() -> dict[str, bytes | str]:
    return dict(pickle.loads(Path(LAB, "registries.pickle").read_bytes()))


def _choose_certificate(connection: Any, name: str | None, _: object) -> None:
    connection.context = _certificate(
        f"DNS:{name}" if name else f"IP:{connection.getsockname()[0]}"
    )


@cache
def _certificate(name: str) -> ssl.SSLContext:
    """Return a test host's TLS context.

    The authority's key serves as each host's too, which saves making one.
    """
    file = f"/var/lib/lab/{threading.get_ident()}.crt"
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    command = (
        f"openssl req -x509 -config /dev/null -subj /CN=host -out {file} -key {AUTHORITY_KEY} "
        f"-CA {LAB}/system{AUTHORITY} -CAkey {AUTHORITY_KEY} -addext authorityKeyIdentifier=keyid"
    )
    subprocess.run([*command.split(), "-addext", f"subjectAltName={name}"], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file, AUTHORITY_KEY)
    return context


class _Socket(Handler):
    """Enough of Docker's API for `docker ps`, `images` and `version`. It has no containers."""

    def reply(self, body: bytes) -> tuple[int, dict[str, str], bytes]:
        is_list = urlsplit(self.path).path.endswith(("/containers/json", "/images/json"))
        return 200, {"Content-Type": "application/json"}, b"[]" if is_list else b"{}"


class _Proxy(BaseRequestHandler):
    """An HTTP proxy such as the user may already have. It too finds only the jail's hosts."""

    def handle(self) -> None:
        head = self.request.recv(65536)
        method, target = head.decode("latin-1").split()[:2]
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        place = (url.hostname, url.port or 80)
        with socket.create_connection(place, source_address=(PROXY_SOURCE, 0)) as server:
            if method == "CONNECT":
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                server.sendall(head)
            other_end = {self.request: server, server: self.request}
            while True:
                ready = select.select(list(other_end), [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return
                other_end[ready].sendall(data)
