#!/usr/bin/env bats

load ../helpers

@test "libvarve.so exports exactly the functions that varve.h declares" {
    local library declared exported
    library=$(dirname "$(command -v varve)")/libvarve.so
    declared=$(grep -oE '\bvarve_[a-z_]+\(' "$PROJECT_ROOT/include/varve.h" | tr -d '(' | sort -u)
    exported=$(nm --dynamic --defined-only --format=just-symbols "$library" | sort)
    expect_equal "$exported" "$declared"
}
