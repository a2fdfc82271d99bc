"""One installation of Slipway: its settings, its database, the pool and nginx."""

import copy
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sandbox.client import Client
from sandbox.database import Database
from sandbox.home import Home, Process, free_port, run
from sandbox.web import nginx

SITE_FILE = Path(__file__).resolve().parents[2] / "nginx" / "slipway.conf"


def environment_without_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("SLIPWAY_")}


def site_file(port: int, socket: Path) -> str:
    site = re.sub(r"(?m)^ *ssl_.*\n", "", SITE_FILE.read_text())
    site = re.sub(r"(?m)^( *listen) .*", rf"\1 127.0.0.1:{port};", site)
    return re.sub(r"unix:[^;]*", f"unix:{socket}", site)


class Slipway:
    """`programs` is the folder of both binaries. `settings` go into the settings file, and
    `environment` is added to that of every process. Each `name` has its own database."""

    def __init__(
        self,
        home: Home,
        database: Database,
        programs: Path,
        *,
        name: str = "slipway",
        port: int | None = None,
        settings: Mapping[str, object] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.home = home
        self.database = database
        self.name = name
        self.companion = programs.resolve() / "slipway"
        self.responder = programs.resolve() / "slipway.fcgi"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket = home.sockets / f"{name}.sock"
        self.config = home.folder / f"{name}.conf"
        self.settings = {
            "DATABASE_SOCKET": database.socket,
            "DATABASE_NAME": name,
            "DATABASE_USER": name,
            "DATABASE_PASSWORD": name,
            "KEY_FILE": home.path / f"{name}.key",
            "PUBLIC_URL": self.url,
            "ALLOW_HOSTS": "127.0.0.1, localhost, ::1",
            "LISTEN": self.socket,
            "LISTEN_MODE": "0600",
            **(settings or {}),
        }
        self.environment = {
            **environment_without_settings(),
            **(environment or {}),
            "SLIPWAY_CONFIG": str(self.config),
        }
        self.pool = Process(home, name, [self.responder], self.socket, self.environment)
        self.nginx = nginx(home, f"{name}-nginx", self.port, site_file(self.port, self.socket))

    def configure(self) -> None:
        """Makes the database and writes the settings, leaving out any that is None."""
        self.database.create(self.name)
        lines = [f"{key} = {value}\n" for key, value in self.settings.items() if value is not None]
        self.config.write_text("".join(lines))

    def install(self) -> None:
        self.configure()
        self.command("migrate")

    def start(self) -> None:
        self.pool.start()
        self.nginx.start()

    def stop(self) -> None:
        self.nginx.stop()
        self.pool.stop()

    @contextmanager
    def running_aside(self, **settings: str) -> Iterator["Slipway"]:
        """The same installation on another port and with other settings, while this one is off."""
        other = copy.copy(self)
        other.port = free_port()
        other.url = f"http://127.0.0.1:{other.port}"
        overrides = {f"SLIPWAY_{name}": value for name, value in settings.items()}
        other.environment = {**self.environment, **overrides}
        other.pool = Process(self.home, self.name, [self.responder], self.socket, other.environment)
        site = site_file(other.port, self.socket)
        other.nginx = nginx(self.home, "aside-nginx", other.port, site)
        other.start()
        yield other
        other.stop()
        self.home.servers.remove(other.pool)
        self.home.servers.remove(other.nginx)

    def command(self, *arguments: str, stdin: str = "") -> str:
        """What a successful companion command prints."""
        return run([self.companion, *arguments], stdin, self.environment).strip()

    def sql(self, statements: str) -> list[list[str]]:
        return self.database.sql(statements, self.name)

    def new_pass(self, name: str) -> Process:
        return Process(self.home, name, [self.companion, "tick"], None, self.environment)

    def add_workspace(self, slug: str, time_zone: str | None = None) -> None:
        self.command("workspace", "add", slug, *(["--time-zone", time_zone] if time_zone else []))

    def add_person(self, workspace: str, email: str, password: str, role: str) -> None:
        arguments = ["person", "add", email, "--workspace", workspace, "--role", role]
        self.command(*arguments, stdin=f"{password}\n")

    def add_key(self, workspace: str, name: str, *scopes: str) -> str:
        options = [word for scope in scopes for word in ("--scope", scope)]
        return self.command("key", "add", name, "--workspace", workspace, *options)

    def client(self, token: str | None = None) -> Client:
        return Client(self.url, f"Bearer {token}" if token else None)

    def sign_in(self, workspace: str, email: str, password: str) -> Any:
        credentials = {"email": email, "password": password, "workspace": workspace}
        return self.client().post("/v1/sign-in", credentials)
