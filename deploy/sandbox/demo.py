"""What a sandbox holds for a newcomer. Every step is skipped when an earlier run has done it."""

import json
import secrets
from dataclasses import asdict, dataclass, field

from sandbox.slipway import Slipway
from sandbox.wordpress import WordPress

PAGES = {
    "contact": ("Contact", "<p>Come and see us.</p>\n<p>We are at 12 Quay Street.</p>"),
    "about": ("About us", "<p>We bake bread by the harbour.</p>"),
}


@dataclass
class Demo:
    workspace: str = "demo"
    email: str = "owner@example.com"
    password: str = field(default_factory=lambda: secrets.token_hex(8))
    key: str = ""
    has_wordpress: bool = False

    def save(self, slipway: Slipway) -> None:
        (slipway.home.path / "demo.json").write_text(json.dumps(asdict(self)))


def make_workspace(slipway: Slipway) -> Demo:
    record = slipway.home.path / "demo.json"
    demo = Demo(**json.loads(record.read_text())) if record.exists() else Demo()
    demo.save(slipway)
    if not slipway.sql(f"SELECT id FROM slipway_workspaces WHERE slug = '{demo.workspace}'"):
        slipway.add_workspace(demo.workspace)
    if not slipway.sql(f"SELECT id FROM slipway_people WHERE email = '{demo.email}'"):
        slipway.add_person(demo.workspace, demo.email, demo.password, "owner")
    if not demo.key:
        demo.key = slipway.add_key(demo.workspace, "writer", "write")
        demo.save(slipway)
    return demo


def connect_wordpress(demo: Demo, slipway: Slipway, wordpress: WordPress) -> None:
    if demo.has_wordpress:
        return
    editor = wordpress.api()
    for slug, (title, content) in PAGES.items():
        if not editor.get("/pages", slug=slug):
            page = {"slug": slug, "title": title, "content": content, "status": "publish"}
            editor.post("/pages", page)
    token = slipway.sign_in(demo.workspace, demo.email, demo.password)["token"]
    slipway.client(token).post("/v1/connections", wordpress.connection())
    demo.has_wordpress = True
    demo.save(slipway)
