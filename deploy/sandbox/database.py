"""A private MariaDB or MySQL server, reached only through its socket."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from sandbox.home import Home, Process, find_program, run


class Database:
    """Durable, unless `options` say otherwise. `program` defaults to the installed server."""

    def __init__(self, home: Home, program: Path | None = None, options: Sequence[str] = ()):
        self._home = home
        self._program = program or find_program("mariadbd", "mysqld")
        self._prefix = self._program.resolve().parent.parent
        self.version = run([self._program, "--no-defaults", "--version"]).strip()
        self.is_mariadb = "MariaDB" in self.version
        self.socket = home.sockets / "database.sock"
        self._data = home.path / "database"
        command: list[str | Path] = [
            self._program,
            *self._options(self._data),
            f"--socket={self.socket}",
            f"--pid-file={home.sockets}/database.pid",
            "--skip-networking",
            *options,
        ]
        self.process = Process(home, "database", command, self.socket)

    def _options(self, data: Path) -> list[str]:
        options = [
            "--no-defaults",
            f"--datadir={data}",
            f"--tmpdir={self._home.subfolder('database-tmp')}",
        ]
        if os.geteuid() == 0:
            options.append("--user=root")
        if not self.is_mariadb:
            options += [f"--lc-messages-dir={self._prefix}/share/mysql", "--loose-mysqlx=OFF"]
        return options

    def _initialise(self) -> None:
        """Under another name, so that an interrupted attempt is never taken for a database."""
        unfinished = self._home.path / "database-new"
        shutil.rmtree(unfinished, ignore_errors=True)
        options = self._options(unfinished)
        command: list[str | Path] = [self._program, *options, "--initialize-insecure"]
        if self.is_mariadb:
            script = find_program(
                f"{self._prefix}/bin/mariadb-install-db", "mariadb-install-db", "mysql_install_db"
            )
            # Given --user, the script would change the owner of a system folder, PAM's helper's.
            options = [option for option in options if option != "--user=root"]
            command = [script, *options, "--force", "--auth-root-authentication-method=normal"]
        setup = Process(self._home, "database-setup", command)
        setup.start()
        setup.wait()
        unfinished.rename(self._data)

    def start(self) -> None:
        if not self._data.exists():
            self._initialise()
        self.process.start()
        self.sql("SELECT 1")

    def stop(self) -> None:
        self.process.stop()

    def sql(self, statements: str, database: str = "mysql") -> list[list[str]]:
        """Runs statements as the server's root. Every value of every row comes back as text."""
        client: list[str | Path] = [find_program("mariadb", "mysql"), "--no-defaults"]
        client += [f"--socket={self.socket}", "--user=root", "--default-character-set=utf8mb4"]
        output = run([*client, "--batch", "--skip-column-names", database], statements)
        return [line.split("\t") for line in output.split("\n")[:-1]]

    def create(self, name: str) -> None:
        """A database, and a user of the same name and password with rights to nothing else."""
        self.sql(f"""
            CREATE DATABASE IF NOT EXISTS `{name}`;
            CREATE USER IF NOT EXISTS '{name}'@'localhost' IDENTIFIED BY '{name}';
            GRANT ALL ON `{name}`.* TO '{name}'@'localhost';""")
