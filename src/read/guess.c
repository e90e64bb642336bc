#include "read/guess.h"

#include "read/values.h"

static bool is_code(VvSlice cell) {
    return cell.length > 1 &&
           (cell.text[0] == '+' || (cell.text[0] == '0' && g_ascii_isdigit(cell.text[1])));
}

bool vv_could_be(VvType type, VvSlice cell) {
    VvValue value;
    VvClue clue;
    return vv_convert_written(&(VvConverter){.type = type}, &(VvSpelling){0}, cell, NULL, &value,
                              &clue) == NULL &&
           !clue.may_be_shortened && !(vv_is_number(type.kind) && is_code(vv_slice_strip(cell)));
}
