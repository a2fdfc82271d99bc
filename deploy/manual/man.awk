# Makes a man page of a page of the manual, so that the two cannot differ.
# Variables: name, section, summary, synopsis, version, and part, the one "## " heading to take.

function styled(text,    plain, label) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/…/, "...", text)
    while (match(text, /\[[^][]*\]\([^)]*\)/)) {
        label = substr(text, RSTART + 1, RLENGTH - 1)
        text = substr(text, 1, RSTART - 1) substr(label, 1, index(label, "](") - 1) \
            substr(text, RSTART + RLENGTH)
    }
    while (!in_code && match(text, /`[^`]*`/)) {
        plain = plain substr(text, 1, RSTART - 1) "\\fB" substr(text, RSTART + 1, RLENGTH - 2) "\\fR"
        text = substr(text, RSTART + RLENGTH)
    }
    return "\\&" plain text
}

BEGIN {
    printf ".TH %s %s \"\" \"Slipway %s\"\n", toupper(name), section, version
    printf ".ad l\n.nh\n.SH NAME\n%s \\- %s\n", name, summary
    if (synopsis != "")
        printf ".SH SYNOPSIS\n%s\n", styled(synopsis)
    print ".SH DESCRIPTION"
    taking = part == ""
}

part != "" && /^## / { taking = $0 == "## " part; next }
!taking { next }

/^```/ { in_code = !in_code; print in_code ? ".IP\n.EX" : ".EE"; next }
in_code { print styled($0); next }
/^# / { next }
/^##+ / { sub(/^#+ /, ""); print ".SS " styled($0); next }
/^$/ { row = 0; in_text = 0; next }

/^\|/ {
    count = split($0, cells, / *\| */) - 1
    if (++row == 1)
        has_default = cells[3] == "Default"
    if (row <= 2)
        next
    print ".TP\n" styled(cells[2] (has_default && cells[3] != "" ? " (default " cells[3] ")" : ""))
    for (cell = 3 + has_default; cell <= count; cell++)
        print styled(cells[cell])
    next
}

/^(-|[0-9]+\.) / { print ".IP " ($1 == "-" ? "\\(bu" : $1) " 3"; sub(/^[^ ]+/, ""); in_text = 1 }
!in_text { print ".PP"; in_text = 1 }
{ sub(/^ +/, ""); print styled($0) }

END {
    print ".SH SEE ALSO"
    print styled("`slipway`(1), `slipway.fcgi`(1), `slipway-sandbox`(1), `slipway.conf`(5),")
    print "and the manual, which is installed with Slipway's documentation."
}
