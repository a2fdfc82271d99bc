#!/bin/sh
# Prints the C source that compiles the given migrations into the companion. The source does not
# compile unless they are numbered 1, 2, 3 and so on, up to SCHEMA_VERSION.
set -eu

echo '#include "store/migrations.h"'
number=0
for file; do
    number=$((number + 1))
    name=${file##*/}
    echo "_Static_assert(1${name%%_*} - 1000 == $number, \"$name must have the number $number\");"
    echo "static const unsigned char text_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0 };'
done
echo "_Static_assert(SCHEMA_VERSION == $number, \"SCHEMA_VERSION must be $number\");"

echo 'const struct migration migrations[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "{ \"${file##*/}\", (const char *)text_$number },"
done
echo '};'
