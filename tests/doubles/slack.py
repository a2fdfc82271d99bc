"""Slack's Web API and the requests that it sends an app, with their known limits and quirks."""

import hashlib
import hmac
import itertools
import json
from urllib.parse import parse_qsl, urlencode, urlsplit

from harness.proxy import Proxy
from sandbox.client import Client

TOKEN = "xoxb-not-a-real-token"
SIGNING_SECRET = "0123456789abcdef0123456789abcdef"
TEAM, CHANNEL = "T0001", "C0001"


def parts(value):
    """Every object in a tree of blocks."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts(inner)


def _fault_in(blocks):
    if len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > 13000:
        return "msg_blocks_too_long"
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    fits = len(blocks) <= 50 and len(set(ids)) == len(ids)
    for part in parts(blocks):
        fits &= part.get("text") != "" and part.get("elements") != []
        fits &= part.get("type") != "plain_text" or len(part["text"]) <= 75
    return None if fits else "invalid_blocks"


class Message(dict):
    @property
    def words(self):
        texts = [part for part in parts(self.get("blocks")) if part.get("type") in ("text", "link")]
        return "".join(part["text"] for part in texts)

    def controls(self, change):
        """By action_id, each with its block_id."""
        return {
            element["action_id"]: {**element, "block_id": block["block_id"]}
            for block in self["blocks"]
            if block["type"] == "actions" and block["block_id"].startswith(change["id"])
            for element in block["elements"]
        }


class Slack(Proxy):
    """`on(status=…)` spoils calls, as it does for any Proxy."""

    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        self.messages = []
        self.whispers = []
        self.manifest = None
        self._numbers = itertools.count(1)

    def _apply(self, rule, call, raw_path):
        if rule.status:
            return super()._apply(rule, call, raw_path)
        if rule.before:
            rule.before(call)
        if "json" in call.headers.get("Content-Type", ""):
            arguments = call.json
        else:
            arguments = dict(parse_qsl(call.body.decode()))
            arguments |= {"blocks": json.loads(arguments.get("blocks", "[]"))}
        answer = "invalid_auth"
        if call.headers["Authorization"] == f"Bearer {TOKEN}":
            answer = self._perform(call.path.removeprefix("/api/"), arguments)
        # A failure is a 200 too.
        body = {"ok": False, "error": answer} if isinstance(answer, str) else {"ok": True, **answer}
        return 200, [("Content-Type", "application/json")], json.dumps(body).encode()

    def _perform(self, method, arguments):
        if method == "auth.test":
            return {"team": "Harbour Bakery", "team_id": TEAM}
        names = ["#site", "site"] if method == "chat.postMessage" else []
        if arguments.get("channel") not in [CHANNEL, *names]:
            return "channel_not_found"
        if fault := _fault_in(arguments.get("blocks", [])):
            return fault
        if method == "chat.postEphemeral":
            self.whispers.append((arguments["user"], arguments["text"]))
            return {}
        if method == "chat.postMessage":
            self.messages.append(Message(arguments, ts=f"1800000000.{next(self._numbers):05}0"))
            return {"channel": CHANNEL, "ts": self.messages[-1]["ts"]}
        if method != "chat.update":
            return "unknown_method"
        for message in self.messages:
            if message["ts"] == arguments["ts"]:
                message.update(arguments)
                return {"channel": CHANNEL, "ts": message["ts"]}
        return "message_not_found"

    def settings(self):
        secrets = {"bot_token": TOKEN, "signing_secret": SIGNING_SECRET}
        return {**secrets, "channel": "#site", "api_url": f"{self.url}/api"}

    def connect(self, owner):
        """Creates the app from the manifest, and forgets Slipway's greeting."""
        self.manifest = owner.get("/v1/slack/manifest")
        owner.put("/v1/slack", self.settings())
        self.messages.clear()
        self.calls.clear()

    def sign(self, fields, secret=SIGNING_SECRET, age=0):
        """The body and headers of a request to the app."""
        body = urlencode(fields).encode()
        timestamp = str(int(self.clock.now.timestamp()) - age)
        mac = hmac.new(secret.encode(), f"v0:{timestamp}:".encode() + body, hashlib.sha256)
        return body, {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Slack-Request-Timestamp": timestamp,
            "X-Slack-Signature": f"v0={mac.hexdigest()}",
        }

    def send(self, signed):
        url = urlsplit(self.manifest["settings"]["interactivity"]["request_url"])
        return Client(f"http://{url.netloc}").request("POST", url.path, *signed)

    def type(self, user, line):
        """What a slash command answers."""
        command, _, text = line.partition(" ")
        assert command == self.manifest["features"]["slash_commands"][0]["command"]
        fields = {"command": command, "text": text, "team_id": TEAM, "user_id": user}
        signed = self.sign({**fields, "trigger_id": next(self._numbers)})
        return self.send(signed).expect(200)["text"]

    def link(self, person, user):
        assert self.type(user, person.post("/v1/me/slack")["command"]).startswith("Linked")

    def click(self, user, control, option=None, team=TEAM):
        """The fields that a click sends."""
        names = ("type", "action_id", "block_id", "value")
        action = {name: control[name] for name in names if name in control}
        action["action_ts"] = str(next(self._numbers))
        if option:
            [action["selected_option"]] = [o for o in control["options"] if o["value"] == option]
        payload = {"type": "block_actions", "team": team and {"id": team}, "user": {"id": user}}
        return {"payload": json.dumps({**payload, "channel": {"id": CHANNEL}, "actions": [action]})}

    def press(self, *arguments, **options):
        return self.send(self.sign(self.click(*arguments, **options))).expect(200)
