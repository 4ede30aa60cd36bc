"""A name server for the test hosts.

A hosts file would also answer in a sandbox with no network, and hide the error that users see.
"""

import socket
import struct
from socketserver import DatagramRequestHandler, UDPServer

HEADER_LENGTH = 12
ANSWERED, NO_SUCH_NAME = 0x8180, 0x8183
IPV4 = b"\0\1"
# The question's name again, IPv4, the internet, a minute to live, and four bytes to follow.
RECORD = struct.pack("!HHHIH", 0xC000 + HEADER_LENGTH, 1, 1, 60, 4)


class NameServer(UDPServer):
    def __init__(self, hosts: dict[str, str]) -> None:
        self.hosts = hosts
        super().__init__(("127.0.0.1", 53), _Query)


class _Query(DatagramRequestHandler):
    server: NameServer

    def handle(self) -> None:
        query_id = self.rfile.read(HEADER_LENGTH)[:2]
        labels = []
        while length := self.rfile.read(1)[0]:
            labels.append(self.rfile.read(length))
        is_for_ipv4 = self.rfile.read(4).startswith(IPV4)
        question = self.request[0][HEADER_LENGTH : self.rfile.tell()]
        address = self.server.hosts.get(b".".join(labels).decode().lower())
        answers = [RECORD + socket.inet_aton(address)] if address and is_for_ipv4 else []
        header = struct.pack("!5H", ANSWERED if address else NO_SUCH_NAME, 1, len(answers), 0, 0)
        self.wfile.write(b"".join((query_id, header, question, *answers)))
