#!/bin/sh
# Prints the C source that compiles the given files into the responder: app.css as asset_app_css.
# A file with the same ending as the one before it is joined to that one.
set -eu

echo '#include "doors/app/assets.h"'
ending=
for file; do
    if [ "${file##*.}" != "$ending" ]; then
        [ -z "$ending" ] || echo '0 };'
        echo "const unsigned char asset_$(basename "$file" | tr . _)[] = {"
    fi
    ending=${file##*.}
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
done
echo '0 };'
