# Reads the docs' code blocks and runs them: `load pages`, after `load ../helpers`.
# shellcheck disable=SC2016,SC2154  # awk has its own $, and bats's `run` sets output

pages() {
    (cd "$PROJECT_ROOT" && find ./*.md docs -name '*.md' | sed 's|^\./||')
}

# code_lines PAGE: each line of its code blocks, after the block's language and a tab.
code_lines() {
    awk '/^ *(```|~~~)/ { language = language ? "" : /[a-z]/ ? $0 : "plain"; gsub(/[ `~]/, "", language); next }
         language { print language "\t" $0 }' "$PROJECT_ROOT/$1"
}

# examples PAGE: those of them that unrun.txt does not excuse. A stale excuse is an error.
examples() {
    local -
    set -o pipefail
    code_lines "$1" | awk -v page="$1" -F ' [|] ' '
        FILENAME != "-" { if ($1 == page && $3 != "") uses[$2] = 0; next }
        { line = $0; sub(/^[^\t]*\t *(\$ )?/, "", line); sub(/  +(#|--) .*/, "", line) }
        line in uses { uses[line]++; next }
        { print }
        END { for (line in uses) if (!uses[line]) { print "unrun.txt: " page " lacks: " line >"/dev/stderr"; exit 1 } }
    ' "$PROJECT_ROOT/tests/docs/unrun.txt" -
}

# blocks LANGUAGE PAGE
blocks() {
    examples "$2" | sed -n "s/^$1\t//p"
}

commands() {
    examples "$1" | sed -n 's/^sh\t//p; s/^console\t\$ //p'
}

# `varve serve` runs until it is stopped, and its own port may be taken.
serve_once() {
    local address fifo=$BATS_TEST_TMPDIR/address.$$
    mkfifo "$fifo"
    varve serve --port 0 "$@" >"$fifo" 3>&- &
    read -r address <"$fifo"
    curl --fail --silent --noproxy '*' --output /dev/null "$address" || address=
    kill $! && wait $! && [[ -n $address ]]
}

# So does `varve sync --follow`.
follow_once() {
    local told=$BATS_TEST_TMPDIR/told.$$
    varve sync --follow "$@" 2>"$told" 3>&- &
    until grep "following the log" "$told" >&2; do
        kill -0 $! && sleep 0.1 || return
    done
    kill $!
    wait $! || (($? == 143))
}

run_lines() {
    [[ -n $1 ]] || fail_test "there are no commands" || return
    [[ $1 != *example.com* ]] || fail_test "point this at the test's own server, in servers.bats:" "$1" || return
    export -f serve_once follow_once
    bash -o pipefail -exc "$(sed -E 's/varve serve/serve_once/; s/varve sync(.*) --follow/follow_once\1/' <<<"$1")"
}

# run_page PAGE [SED_SCRIPT]: its commands, so rewritten, succeed and print what the page shows.
run_page() {
    local shown
    try run_lines "$(commands "$1" | sed -E "${2-}")"
    expect_status 0 || return
    shown=$(blocks console "$1" | sed '/^\$ /d')
    expect_stdout "$shown"
}

# run_sql PAGE [SED_SCRIPT]: its statements, so rewritten, succeed.
run_sql() {
    local statements
    mapfile -d ';' -t statements < <(blocks sql "$1" | sed -E "s/ *--.*//; ${2-}" | tr '\n' ' ' | sed 's/; *$//')
    ((${#statements[@]})) || fail_test "there are no statements" || return
    engine_sql "${statements[@]}"
}
