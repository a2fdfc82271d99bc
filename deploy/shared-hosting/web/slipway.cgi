#!/bin/sh
# Starts the responder from the nearest folder named slipway above this file. That folder holds the
# settings and the key, so one that the web server could serve is refused.

refuse() {
    printf 'Status: 503 Service Unavailable\r\nContent-Type: text/plain\r\n\r\n%s\n' "$1"
    exit
}

cd -P "${DOCUMENT_ROOT:-/nonexistent}" 2>/dev/null && served=$PWD
cd -P "${0%/*}" || exit
while [ ! -f slipway/lib/launch.sh ]; do
    [ "$PWD" != / ] || refuse "Slipway's folder was not found. Unpack the archive in your home folder."
    cd ..
done
cd -P slipway || exit
case $PWD/ in
"${served:-/nonexistent}"/*) refuse "Slipway's folder is inside the web site. Move it to your home folder." ;;
esac
lib=$PWD/lib
# shellcheck source=/dev/null
. "$lib/launch.sh"
launch "$lib" slipway.fcgi
