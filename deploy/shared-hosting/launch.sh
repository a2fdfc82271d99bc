# shellcheck shell=sh
# Runs a program with the archive's own loader and libraries, which look for the host's files where
# Debian keeps them. It starts no other process, because plain CGI runs it for every request.

# first_of PATH...: sets `found` to the first that exists.
first_of() {
    for found; do
        [ ! -e "$found" ] || return 0
    done
    return 1
}

# launch LIB PROGRAM [ARGUMENT]...
launch() {
    lib=$1 program=$2
    shift 2
    first_of "${SSL_CERT_FILE:-}" /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/certs/ca-certificates.crt \
        /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem "$lib/ca-certificates.crt" &&
        export SSL_CERT_FILE="$found"
    first_of /usr/share/zoneinfo/Europe "$lib/zoneinfo/Europe" && export TZDIR="${found%/*}"
    first_of "${MYSQL_UNIX_PORT:-}" /run/mysqld/mysqld.sock /var/lib/mysql/mysql.sock &&
        export MYSQL_UNIX_PORT="$found"
    [ -e /usr/lib/locale/C.utf8 ] || export LOCPATH="$lib/locale"
    # The host's OpenSSL settings are for another version, and may name modules of that one.
    export MARIADB_PLUGIN_DIR="$lib/plugin" OPENSSL_CONF=/dev/null
    exec "$lib/ld.so" --inhibit-cache --library-path "$lib" "$lib/$program" "$@"
}
