#include "read/csv/dialect.h"

#include <string.h>

#include "base/text.h"

bool vv_csv_dialect_choose(VvOptions options, VvCsvDialect *dialect, VarveError *error) {
    *dialect = (VvCsvDialect){.separator = ',', .quote = '"'};
    const char *separator = vv_option(options, "separator");
    if (separator == NULL) {
        return true;
    }
    if (strcmp(separator, "tab") == 0 || strcmp(separator, "\\t") == 0) {
        separator = "\t";
    }
    if (strlen(separator) != 1 || !g_str_is_ascii(separator) ||
        strchr("\"\r\n", separator[0]) != NULL) {
        g_autofree char *shown = vv_excerpt(separator, -1);
        vv_fail(error, VARVE_USAGE, "%s cannot be a separator", shown);
        return vv_hint(error, "give one ASCII character, as in --separator ';', or the word tab");
    }
    dialect->separator = separator[0];
    return true;
}
