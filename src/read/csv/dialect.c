#include "read/csv/dialect.h"

#include <string.h>

#include "base/text.h"

static VvOk read_character(VvOptions options, const char *name, char *character,
                           VarveError *error) {
    const char *value = vv_option(options, name);
    if (value == NULL) {
        return true;
    }
    if (strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0) {
        *character = '\t';
    } else if (strcmp(value, "none") == 0) {
        *character = VV_CSV_NONE;
    } else if (strlen(value) == 1 && g_str_is_ascii(value) && strchr("\r\n", value[0]) == NULL) {
        *character = value[0];
    } else {
        g_autofree char *shown = vv_excerpt(value, -1);
        vv_fail(error, VARVE_USAGE, "%s cannot be a %s", shown, name);
        return vv_hint(error, "give --%s one ASCII character, or the word tab or none", name);
    }
    return true;
}

bool vv_csv_dialect_choose(VvOptions options, VvCsvDialect *dialect, VarveError *error) {
    *dialect = (VvCsvDialect){.separator = ',', .quote = '"'};
    if (!read_character(options, "separator", &dialect->separator, error) ||
        !read_character(options, "quote", &dialect->quote, error)) {
        return false;
    }
    if (dialect->separator == dialect->quote && dialect->quote != VV_CSV_NONE) {
        vv_fail(error, VARVE_USAGE, "one character cannot be both the separator and the quote");
        return vv_hint(error, "change --separator or --quote");
    }
    return true;
}

bool vv_csv_can_separate(char character) {
    return character != '"' &&
           (g_ascii_ispunct(character) || character == '\t' || character == ' ');
}
