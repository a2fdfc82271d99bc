"""A web server's side of FastCGI and CGI, for what nginx never sends, such as half a request."""

import email
import socket
import struct

from sandbox.client import Response

BEGIN_REQUEST, PARAMS, STDIN, STDOUT = 1, 4, 5, 6
HEADER = struct.Struct(">BBHHBx")


def parse_cgi(output):
    head, _, body = output.partition(b"\r\n\r\n")
    headers = email.message_from_bytes(head)
    return Response("The responder", int(headers["Status"].split()[0]), headers, body)


class FastCgiRequest:
    """Connects and sends the variables. `send` adds to the body, and `finish` ends it."""

    def __init__(self, path, method, uri, keep_connection=False, on_connect=None, **variables):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(30)
        self._socket.connect(str(path))
        if on_connect:
            on_connect()
        self._record(BEGIN_REQUEST, struct.pack(">HB5x", 1, keep_connection))
        for name, value in {"REQUEST_METHOD": method, "REQUEST_URI": uri, **variables}.items():
            lengths = struct.pack(">II", len(name) | 1 << 31, len(str(value)) | 1 << 31)
            self._record(PARAMS, lengths + f"{name}{value}".encode())
        self._record(PARAMS, b"")

    def _record(self, kind, content):
        self._socket.sendall(HEADER.pack(1, kind, 1, len(content), 0) + content)

    def send(self, part):
        self._record(STDIN, part)

    def finish(self):
        self.send(b"")
        return self.answer()

    def answer(self):
        """Reads until the responder hangs up."""
        output = b""
        with self._socket, self._socket.makefile("rb") as stream:
            while header := stream.read(HEADER.size):
                _, kind, _, length, padding = HEADER.unpack(header)
                content = stream.read(length + padding)[:length]
                output += content if kind == STDOUT else b""
        return parse_cgi(output)
