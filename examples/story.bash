# What the example scripts share. Source it from the project's root.

PATH=$(cd "${VARVE_BUILD:-build}" && pwd):$PATH
unset VARVE_DB

# work_on FILE...: goes to a scratch folder with copies of the files or folders, which is removed at the end.
work_on() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cp -R "$@" "$scratch"
    cd "$scratch" || return
}

# say LINE...
say() {
    echo
    printf '# %s\n' "$@"
}

step() {
    local word line='$'
    for word in "$@"; do
        [[ $word != *" "* ]] || word=\"$word\"
        line+=" $word"
    done
    echo "$line"
    "$@"
}

# step_ending STATUS WORD...: a step that must end with this status.
step_ending() {
    local status=0
    step "${@:2}" || status=$?
    ((status == $1))
}
