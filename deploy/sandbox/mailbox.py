"""A mail server that delivers nothing, and shows in a browser what it was sent."""

import email
import email.policy
import html
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from sandbox.home import Home, Process, free_port

SHOWN = 50


class Mailbox:
    def __init__(self, home: Home) -> None:
        smtp_port, web_port = free_port(), free_port()
        self.smtp_url = f"smtp://127.0.0.1:{smtp_port}"
        self.url = f"http://127.0.0.1:{web_port}"
        arguments = [str(home.subfolder("mail")), str(smtp_port), str(web_port)]
        command = [sys.executable, "-P", "-m", __name__, *arguments]
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).resolve().parents[1])}
        self.process = Process(home, "mailbox", command, web_port, environment)


def _article(file: Path) -> str:
    message: Any = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    body = message.get_body()
    content = body.get_content()
    if body.get_content_subtype() != "html":
        content = f"<pre>{html.escape(content)}</pre>"
    framed = html.escape(f'<base target="_top">{content}')
    return (
        f"<h2>{html.escape(message['Subject'])}</h2><p>To {html.escape(message['To'])}</p>"
        f'<iframe sandbox="allow-top-navigation" width="700" height="500" srcdoc="{framed}">'
        "</iframe>"
    )


def _serve(folder: Path, smtp_port: int, web_port: int) -> None:
    from aiosmtpd.controller import Controller

    class Keeper:
        async def handle_DATA(self, _server: object, _session: object, envelope: Any) -> str:
            (folder / "new").write_bytes(envelope.content)
            (folder / "new").rename(folder / f"{time.time_ns()}.eml")
            return "250 OK"

    class Reader(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            newest = sorted(folder.glob("*.eml"), reverse=True)[:SHOWN]
            articles = "".join(map(_article, newest)) or "<p>Nothing yet.</p>"
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"<!doctype html><title>Mail</title><h1>Mail</h1>{articles}".encode())

    smtp: Any = Controller(Keeper(), "127.0.0.1", smtp_port, server_hostname="localhost")
    smtp.start()
    ThreadingHTTPServer(("127.0.0.1", web_port), Reader).serve_forever()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
