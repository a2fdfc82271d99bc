"""Private web servers: nginx, and PHP-FPM behind it."""

import os
from collections.abc import Mapping
from pathlib import Path

from sandbox.home import Home, Process, find_program, run


def nginx(home: Home, name: str, port: int, site: str) -> Process:
    """`site` is a server block that listens on `port`."""
    prefix = home.subfolder(name)
    temporary_paths = "".join(
        f"{kind}_temp_path {prefix}/{kind};\n"
        for kind in ("client_body", "fastcgi", "proxy", "scgi", "uwsgi")
    )
    # Root's workers would otherwise run as nobody, who cannot enter the sandbox.
    user = "user root;" if os.geteuid() == 0 else ""
    (prefix / "nginx.conf").write_text(
        f"{user}\ndaemon off;\npid {prefix}/nginx.pid;\nerror_log stderr;\n"
        "events { worker_connections 1024; }\n"
        f"http {{\naccess_log off;\n{temporary_paths}{site}}}\n"
    )
    command: list[str | Path] = [find_program("nginx"), "-e", "stderr", "-p", prefix]
    return Process(home, name, [*command, "-c", "nginx.conf"], port)


class PhpSite:
    """Serves a folder. An address that names no file goes to its index.php."""

    def __init__(
        self,
        home: Home,
        name: str,
        root: Path,
        port: int,
        workers: int,
        parameters: Mapping[str, str] | None = None,
    ) -> None:
        self.url = f"http://127.0.0.1:{port}"
        socket = home.sockets / f"{name}-php.sock"
        self.pool = _php_fpm(home, f"{name}-php", socket, workers)
        extra = "".join(f"fastcgi_param {k} {v};" for k, v in (parameters or {}).items())
        site = f"""
            server {{
                listen 127.0.0.1:{port};
                root {root};
                index index.php;
                types {{ text/css css; text/javascript js; image/svg+xml svg; image/png png; }}
                client_max_body_size 16m;
                client_body_buffer_size 128k;
                location / {{ try_files $uri $uri/ /index.php?$args; }}
                location ~ \\.php$ {{
                    fastcgi_pass unix:{socket};
                    fastcgi_buffer_size 16k;
                    fastcgi_buffers 32 16k;
                    fastcgi_param SCRIPT_FILENAME $document_root$fastcgi_script_name;
                    fastcgi_param SCRIPT_NAME $fastcgi_script_name;
                    fastcgi_param REQUEST_METHOD $request_method;
                    fastcgi_param REQUEST_URI $request_uri;
                    fastcgi_param QUERY_STRING $query_string;
                    fastcgi_param CONTENT_TYPE $content_type;
                    fastcgi_param CONTENT_LENGTH $content_length;
                    fastcgi_param REMOTE_ADDR $remote_addr;
                    fastcgi_param SERVER_NAME $host;
                    fastcgi_param SERVER_PORT $server_port;
                    fastcgi_param SERVER_PROTOCOL $server_protocol;
                    fastcgi_param SERVER_SOFTWARE nginx;
                    {extra}
                }}
            }}
        """
        self.nginx = nginx(home, f"{name}-nginx", port, site)

    def start(self) -> None:
        self.pool.start()
        self.nginx.start()


def _php_fpm(home: Home, name: str, socket: Path, workers: int) -> Process:
    version = run([find_program("php"), "-r", 'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;'])
    settings = home.path / f"{name}.conf"
    log = home.path / "log" / f"{name}.log"
    settings.write_text(
        f"[global]\nerror_log = {log}\n"
        f"[site]\nlisten = {socket}\npm = static\npm.max_children = {workers}\n"
        f"php_admin_value[error_log] = {log}\nphp_admin_flag[log_errors] = on\n"
    )
    command: list[str | Path] = [find_program(f"php-fpm{version}", "php-fpm"), "--nodaemonize"]
    command += ["--allow-to-run-as-root", "--fpm-config", settings]
    return Process(home, name, command, socket)
