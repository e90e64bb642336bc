#!/usr/bin/env bats
# scripts/check-structure, on the project and on small projects that break one rule each.

load ../helpers

# put FILE [LINE...]: below src/.
put() {
    mkdir -p "src/$(dirname "$1")"
    write_lines "src/$1" "${@:2}"
}

# calls FILE NAME [CALLEE]: the file defines that function.
calls() {
    put "$1" "${3:+void $3(void);}" "void $2(void) { ${3:+$3();} }"
}

# expect_violations LINE...
expect_violations() {
    local file units=()
    calls base/plain.c plain
    mkdir -p build
    while read -r file; do
        cc -c "$file" -o "build/${file//\//_}.o"
        units+=("{\"directory\": \"$PWD/build\", \"file\": \"$PWD/$file\", \"command\": \"cc -o ${file//\//_}.o\"}")
    done < <(find src -name '*.c')
    (IFS=, && echo "[${units[*]}]") >build/compile_commands.json
    try "$PROJECT_ROOT/scripts/check-structure" build .
    expect_rows "$@"
    expect_status $(($# > 0))
}

@test "the project keeps its layers and rooms" {
    try "$PROJECT_ROOT/scripts/check-structure" "$(dirname "$(command -v varve)")"
    expect_rows
    expect_status 0
}

@test "no include points upward" {
    put history/history.h '#include "model/model.h"' '#include "varve.h"'
    put model/model.h
    expect_violations
    put model/model.h '' '#include "history/history.h"' '#include "../history/history.h"'
    put attic/old.h
    expect_violations "src/attic/old.h: attic is none of the layers that scripts/check-structure lists" \
        "src/model/model.h:2: includes history/history.h, but history is above model" \
        "src/model/model.h:3: includes ../history/history.h, which is not its path below src/"
}

@test "an outsider includes only a room's door, or a loose module beside rooms" {
    put base/error.h
    put base/time/time.h '#include "base/time/zone.h"'
    put base/time/zone.h
    put read/read.h '#include "base/error.h"' '#include "base/time/time.h"'
    put read/part.h
    put read/sieve/sieve.h '#include "read/part.h"'
    expect_violations
    put api/open.h '#include "base/time/zone.h"' '#include "read/part.h"'
    expect_violations "src/api/open.h:1: includes base/time/zone.h from outside its room, whose door is time.h" \
        "src/api/open.h:2: includes read/part.h from outside its room, whose door is read.h"
}

@test "files do not call each other in a circle" {
    calls read/a.c a b
    calls read/b.c b c
    calls read/c.c c
    expect_violations
    calls read/c.c c a
    expect_violations "src/read/a.c: is in a circle of files: it calls b in src/read/b.c, which calls c in \
src/read/c.c, which calls a in src/read/a.c"
}

@test "nor do rooms, even where their files do not" {
    calls history/load/a.c a b
    calls history/undo/b.c b c
    calls history/load/c.c c
    expect_violations "src/history/load: is in a circle of rooms: it calls b in src/history/undo, which calls c in \
src/history/load"
}

@test "a folder has at most two dozen files" {
    mkdir -p src/model/table
    touch src/model/{1..24}.h src/model/table/table.h
    expect_violations
    touch src/model/25.h
    expect_violations "src/model: has 25 files, and a folder may have 24"
}

@test "above engine/, only texts, comments and sources name an engine" {
    local advice="names an engine; ask the dialect for a fact"
    put engine/engine.h 'bool is_trino;'
    put source/source.h 'bool is_postgres;'
    put history/history.h '/* Trino */ int sets_sql, setsql; // DuckDB' 'fail("The file is " ' '"warehouse.duckdb.");'
    expect_violations
    put history/history.h 'bool is_tsql;' 'strcmp(name, "postgres");' 'VvDuckdb *engine;'
    expect_violations "src/history/history.h:1: is_tsql $advice" "src/history/history.h:2: postgres $advice" \
        "src/history/history.h:3: VvDuckdb $advice"
}

@test "a project that is not built does not pass" {
    mkdir build
    echo "[]" >build/compile_commands.json
    try "$PROJECT_ROOT/scripts/check-structure" build .
    expect_status 1
    expect_stderr "has no object"
}
