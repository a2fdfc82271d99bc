# Makes the commented settings file of the tables in docs/settings.md.

function comment(text,    count, words, i, line) {
    gsub(/\]\([^)]*\)|[`[]/, "", text)
    count = split(text, words, " ")
    line = "#"
    for (i = 1; i <= count; i++) {
        if (length(line " " words[i]) > 78) {
            print line
            line = "#"
        }
        line = line " " words[i]
    }
    print line
}

BEGIN {
    comment("Slipway's settings, as NAME = value. Each is shown with its default: to change one, " \
        "remove the # before it. Only PUBLIC_URL must be set. See slipway.conf(5).")
}

/^## / { heading = substr($0, 4) }

/^\| `[A-Z_]+` \|/ {
    split($0, cells, / *\| */)
    if (heading != "")
        printf "\n### %s\n", heading
    heading = ""
    print ""
    is_value = cells[3] ~ /^`[^`]*`$/
    comment(cells[4] (is_value || cells[3] == "" ? "" : " The default is " cells[3] "."))
    setting = "#" cells[2] " =" (is_value ? " " cells[3] : "")
    gsub(/`/, "", setting)
    print setting
}
