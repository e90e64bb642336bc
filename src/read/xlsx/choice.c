#include "read/xlsx/choice.h"

#include "base/text.h"
#include "read/xlsx/sheet.h"

enum { LISTED_SHEETS = 12 };

static void hint_at_sheets(const VvWorkbook *book, VarveError *error) {
    g_autoptr(GString) list = g_string_new(NULL);
    guint number = 0;
    for (guint i = 0; i < MIN(book->sheets->len, LISTED_SHEETS); i++) {
        const VvSheet *sheet = book->sheets->pdata[i];
        g_autofree char *shown = vv_excerpt(sheet->name, -1);
        g_string_append(list, i > 0 ? ", " : "");
        if (sheet->is_hidden) {
            g_string_append_printf(list, "%s (hidden)", shown);
        } else {
            g_string_append_printf(list, "%u %s", ++number, shown);
        }
    }
    vv_hint(error, "pass --sheet with a name or number: %s%s", list->str,
            book->sheets->len > LISTED_SHEETS ? ", ..." : "");
}

static const VvSheet *find(const VvWorkbook *book, const char *wanted) {
    guint wanted_number = 0;
    bool is_number = vv_xml_count(wanted, &wanted_number);
    const VvSheet *numbered = NULL;
    const VvSheet *named = NULL;
    guint number = 0;
    for (guint i = 0; i < book->sheets->len; i++) {
        const VvSheet *sheet = book->sheets->pdata[i];
        if (g_str_equal(sheet->name, wanted) ||
            (named == NULL && vv_name_equal(sheet->name, wanted))) {
            named = sheet;
        }
        if (is_number && !sheet->is_hidden && ++number == wanted_number) {
            numbered = sheet;
        }
    }
    return named != NULL ? named : numbered;
}

static const VvSheet *only_one_with_data(const VvWorkbook *book, VarveError *error) {
    const VvSheet *chosen = NULL;
    guint count = 0;
    for (guint i = 0; i < book->sheets->len && count < 2; i++) {
        const VvSheet *sheet = book->sheets->pdata[i];
        bool has_data = false;
        if (!sheet->is_hidden && !vv_sheet_has_data(book, sheet, &has_data, error)) {
            return NULL;
        }
        if (has_data) {
            chosen = sheet;
            count++;
        }
    }
    if (count == 1) {
        return chosen;
    }
    vv_fail(error, VARVE_REFUSED, "%s %s", vv_package_name(book->package),
            count == 0 ? "is empty: no visible sheet has data" : "has several sheets with data");
    if (book->sheets->len > 1) {
        hint_at_sheets(book, error);
    } else {
        vv_hint(error, "check the export; an extract without rows still needs its header");
    }
    return NULL;
}

const VvSheet *vv_sheet_choose(const VvWorkbook *book, const char *wanted, VarveError *error) {
    if (wanted == NULL) {
        return only_one_with_data(book, error);
    }
    const VvSheet *sheet = find(book, wanted);
    if (sheet == NULL) {
        g_autofree char *shown = vv_excerpt(wanted, -1);
        vv_fail(error, VARVE_REFUSED, "%s has no sheet %s", vv_package_name(book->package), shown);
        hint_at_sheets(book, error);
    }
    return sheet;
}
