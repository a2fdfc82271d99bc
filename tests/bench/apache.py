"""Reading one change under Apache, beside reading one post from WordPress under the same Apache."""

import shutil
from functools import cache
from pathlib import Path

from bench import wordpress
from bench.load import Expected, Load, Sides, http_request
from bench.stage import Stage
from hosting import Account, make_archive
from sandbox.client import Client
from sandbox.home import run


def _settings(stage: Stage, account: Account, mount: str) -> str:
    own = {
        "DATABASE_SOCKET": account.socket,
        "KEY_FILE": account.folder / "slipway.key",
        "PUBLIC_URL": f"{account.url}/{mount}",
    }
    return "".join(f"{name} = {value}\n" for name, value in (stage.slipway.settings | own).items())


@cache
def _account(stage: Stage) -> Account:
    account = Account(stage.home, stage.database)
    folder = account.folder
    shutil.copy(str(stage.slipway.settings["KEY_FILE"]), folder / "slipway.key")
    account.install(stage.slipway.responder, _settings(stage, account, "fcgid"))
    (folder / "cgi.conf").write_text(_settings(stage, account, "cgi"))
    run(["tar", "-C", folder, "-xf", make_archive(stage.programs, folder)])
    shutil.copytree(folder / "slipway/web", account.site / "archive")
    (folder / "slipway/etc/slipway/slipway.conf").write_text(_settings(stage, account, "archive"))
    shutil.copytree(stage.wordpress.root, account.site, dirs_exist_ok=True)

    fcgid, cgi = (
        account.shipped_file(name).replace(" /slipway", f" /{name}") for name in ("fcgid", "cgi")
    )
    php = max(Path("/usr/lib/apache2/modules").glob("libphp*.so"))
    directives = f"""{fcgid}{cgi}
        SetEnvIf Request_URI ^/cgi/ SLIPWAY_CONFIG={folder}/cgi.conf
        LoadModule php_module {php}
        AddHandler application/x-httpd-php .php
        AliasMatch ^/wp-json/ {account.site}/index.php
        SetEnv DB_SOCKET {account.socket}
        StartServers 20
        MaxSpareServers 40"""
    account.start_apache(directives, ["fcgid"])
    # The first requests start a worker and fill PHP's opcache, which can outlast the warm-up.
    Client(account.url).get("/fcgid/healthz")
    Client(account.url).get(wordpress.API)
    return account


def _beside_wordpress(stage: Stage, mount: str) -> Sides:
    url = _account(stage).url
    changes = stage.inputs.random.sample(stage.changes, wordpress.DISTINCT_REQUESTS)
    ours = (http_request("GET", f"/{mount}/v1/changes/{c.id}", c.key) for c in changes)
    load = Load(stage.home.path, url, ours, Expected(200, '"draft":"'))
    return {"Slipway": load, **wordpress.get_one(stage, url)}


def fcgid(stage: Stage) -> Sides:
    return _beside_wordpress(stage, "fcgid")


def cgi(stage: Stage) -> Sides:
    return _beside_wordpress(stage, "cgi")


def archive(stage: Stage) -> Sides:
    return _beside_wordpress(stage, "archive")
