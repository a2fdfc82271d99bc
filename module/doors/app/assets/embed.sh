#!/bin/sh
# Prints the C source that compiles the given files into the responder: app.css as asset_app_css.
set -eu

echo '#include "doors/app/assets.h"'
for file; do
    echo "const unsigned char asset_$(basename "$file" | tr . _)[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0 };'
done
