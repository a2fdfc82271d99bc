"""A pass that delivers 1,000 webhooks to 20 endpoints, of which one never answers."""

import asyncio
import socket
import threading

from bench.load import Once, Sides
from bench.passes import add_workspaces
from bench.stage import PASSWORD, Stage
from sandbox.home import SandboxError, wait_until

ENDPOINTS = 20
CHANGES = 25
EVENTS_PER_CHANGE = 2
ANSWERED = (ENDPOINTS - 1) * CHANGES * EVENTS_PER_CHANGE
PATIENCE_SECONDS = 120


class Receiver:
    def __init__(self) -> None:
        self.ids: set[bytes] = set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True).start()

    async def _serve(self) -> None:
        await (await asyncio.start_server(self._take, sock=self._listener)).serve_forever()

    async def _take(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).strip().split(b"\r\n")
        headers = dict(line.lower().partition(b": ")[::2] for line in lines)
        await reader.readexactly(int(headers[b"content-length"]))
        if b" /0 " in first:
            await reader.read()
        else:
            self.ids.add(headers[b"webhook-id"])
            writer.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
        writer.close()


def deliver(stage: Stage) -> Sides:
    slipway = stage.new_slipway("webhooks")
    slipway.install()
    slipway.start()
    [key] = add_workspaces(slipway, 1)
    slipway.add_person("many-0", "owner@example.com", PASSWORD, "owner")
    owner = slipway.client(slipway.sign_in("many-0", "owner@example.com", PASSWORD)["token"])
    receiver = Receiver()
    for number in range(ENDPOINTS):
        owner.post("/v1/webhooks", {"url": f"{receiver.url}/{number}"})
    for number in range(CHANGES):
        slipway.client(key).post("/v1/changes", stage.inputs.change(f"page-{number}"))
    background = slipway.new_pass("webhooks-tick")

    def until_the_others_are_done() -> None:
        background.start()
        if not wait_until(lambda: len(receiver.ids) == ANSWERED, PATIENCE_SECONDS):
            raise SandboxError(f"{len(receiver.ids)} webhooks arrived, not {ANSWERED}.")

    return {"Slipway": Once(until_the_others_are_done, check=background.wait)}
