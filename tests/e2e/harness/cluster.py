"""Two responder hosts and two timers behind one nginx, on three Galera nodes. All on loopback."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

from harness.installation import Installation
from harness.waiting import eventually
from sandbox.database import Database
from sandbox.home import Process, SandboxError, free_port, run
from sandbox.slipway import site_file
from sandbox.web import nginx

HOST = "127.0.0.1"


class Node(Database):
    def __init__(self, home, folder, group_ports, number):
        super().__init__(home)
        self.socket = folder / f"{number}.sock"
        self._data = folder / str(number)
        self._settings = folder / f"{number}.cnf"
        address = f"{HOST}:{group_ports[number]}"
        provider = f"gmcast.listen_addr=tcp://{address};gcache.size=64M"
        provider += f";ist.recv_addr={HOST}:{free_port()};ist.recv_bind={HOST}"
        settings = {
            "datadir": self._data,
            "tmpdir": folder,
            "socket": self.socket,
            "pid-file": folder / f"{number}.pid",
            "bind-address": HOST,
            "port": free_port(),
            "innodb-log-file-size": "16M",
            "innodb-flush-log-at-trx-commit": 2,
            "innodb-autoinc-lock-mode": 2,
            "binlog-format": "ROW",
            "wsrep-on": "ON",
            "wsrep-provider": "/usr/lib/galera/libgalera_smm.so",
            "wsrep-provider-options": f"'{provider}'",
            "wsrep-node-name": f"node-{number}",
            "wsrep-node-address": address,
            "wsrep-cluster-address": "gcomm://" + ",".join(f"{HOST}:{p}" for p in group_ports),
            "wsrep-sst-method": "rsync",
            "wsrep-sst-receive-address": f"{HOST}:{free_port()}",
        }
        self._settings.write_text("[mysqld]\n" + "".join(f"{k}={v}\n" for k, v in settings.items()))
        self._name = f"node-{number}"

    def start(self, *options):
        command = [*as_owner(), self._program, f"--defaults-file={self._settings}", *options]
        self.process = Process(self._home, self._name, command, self.socket)
        self.process.start()
        eventually(self._is_synced, 120)

    def _is_synced(self):
        try:
            return self.status("wsrep_local_state_comment") == "Synced"
        except SandboxError:
            return False

    def status(self, name):
        return self.sql(f"SHOW GLOBAL STATUS LIKE '{name}'")[0][1]


def as_owner():
    """rsync refuses to fill a joining node that runs as root."""
    if os.geteuid() != 0:
        return []
    return ["setpriv", "--reuid=mysql", "--regid=mysql", "--clear-groups", "--pdeathsig=TERM"]


def start_nodes(home):
    folder = Path(tempfile.mkdtemp(prefix="slipway-cluster-", dir="/tmp"))
    home.callback(shutil.rmtree, folder)
    if as_owner():
        shutil.chown(folder, "mysql", "mysql")
    ports = [free_port() for _ in range(3)]
    nodes = [Node(home, folder, ports, number) for number in range(3)]
    run([*as_owner(), "mkdir", folder / "1", folder / "2"])
    install = ["mariadb-install-db", "--no-defaults", f"--datadir={folder}/0", "--skip-test-db"]
    run([*as_owner(), *install, "--auth-root-authentication-method=normal"])
    nodes[0].start("--wsrep-new-cluster")
    for node in nodes[1:]:
        node.start()
    return nodes


class TwoHosts(Installation):
    """The hosts write to the first two nodes, and the timers take turns on the last two."""

    def __init__(self, home, nodes, programs, clock):
        super().__init__(home, nodes[0], programs, clock)
        self.nodes = nodes
        self._timers = itertools.cycle(nodes[1:])
        socket = home.sockets / "second.sock"
        second = {"SLIPWAY_DATABASE_SOCKET": str(nodes[1].socket), "SLIPWAY_LISTEN": str(socket)}
        self.second = Process(home, "second", [self.responder], socket, self.environment | second)
        servers = "".join(f"server unix:{each} max_fails=0;" for each in (self.socket, socket))
        site = site_file(self.port, self.socket).replace(f"unix:{self.socket}", "slipway")
        self.nginx = nginx(home, "balancer", self.port, f"upstream slipway {{ {servers} }}\n{site}")

    def start(self):
        self.second.start()
        super().start()

    def run(self, *arguments, **options):
        options.setdefault("SLIPWAY_DATABASE_SOCKET", str(next(self._timers).socket))
        return super().run(*arguments, **options)
