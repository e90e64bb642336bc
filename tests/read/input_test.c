#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "engine/embedded.h"
#include "read/read.h"

static VvMonitor monitor;

static char *fetch_cell(VvEngine *engine, const VvInput *input, const char *select,
                        VarveError *error) {
    g_autofree char *sql = g_strdup_printf("SELECT %s FROM %s i", select, vv_input_relation(input));
    g_autoptr(VarveRows) rows = vv_engine_fetch(engine, sql, error);
    bool has_row = rows != NULL && varve_rows_next(rows, error);
    return has_row ? g_strdup(varve_rows_text(rows, 0, NULL)) : NULL;
}

/* Reads `csv` into a table keyed on id whose column v has `type`. The aggregate `select`, or else
 * the refusal, must hold `wanted`. */
static void expect(void **engine, const char *type, const char *csv, const char *select,
                   const char *wanted) {
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("varve-XXXXXX.csv", &path, NULL), NULL);
    assert_true(g_file_set_contents_full(path, csv, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(VvTable) table = vv_table_new("t");
    g_ptr_array_add(table->key, g_strdup("id"));
    table->key_kind = VV_KEY_GIVEN;
    assert_true(vv_type_parse(type, &vv_table_add_column(table, "v")->type));

    VarveError error = {0};
    g_autoptr(VvInput) input = vv_input_open(*engine, (const char *[]){path, NULL},
                                             &(VvForeknowledge){.table = table}, &error);
    VvBinding binding = {.table = table, .settings = &table->settings, .load = 1};
    g_autofree char *found = NULL;
    if (input != NULL && vv_input_bind(input, &binding, &error)) {
        found = fetch_cell(*engine, input, select, &error);
        assert_int_equal(vv_input_check(input, &error), found != NULL);
    }
    g_unlink(path);
    if (found != NULL) {
        assert_string_equal(found, wanted);
    } else if (error.status != VARVE_REFUSED || strstr(error.message, wanted) == NULL) {
        fail_msg("wanted %s, got %s", wanted, error.message);
    }
}

#define ROWS "string_agg(concat(_line, ':', id, '=', v, ' !' || _problem), '|' ORDER BY _place)"

static void reads_quotes_and_line_ends(void **engine) {
    expect(engine, "text", "\xEF\xBB\xBF V ,id\r\n\r\n\"a\r\n\"\"b\"\"\",1\r5\" nail,2\n\"\",3",
           ROWS, "3:1=a\r\n\"b\"|5:2=5\" nail|6:3=");
    expect(engine, "text", "id,v\n1,\"\"\n2,\n", "count(v)", "0");
}

static void marks_bad_rows(void **engine) {
    expect(engine, "text", "id,v\n1,a,b\n,c\n", ROWS,
           "2:1=a !the row has 3 cells where the header has 2: \"1,a,b\"|"
           "3:=c !the key is empty (column \"id\")");
    expect(engine, "text", "id,v\n1,\"a\"b\n2,c\n", "max(_record)", "1,\"a\"b");
}

static void refuses_broken_files(void **engine) {
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"id,v\n1,a\n2,\"b\n3,c\n", "line 3: the quote before \"b\" is never closed"},
        {"id,v\n1,\"a\n2,\"b\"\n", "text follows the next quote, on line 3"},
        {"id,v\n1,\xC3\xA9\n2,\xE9\n", "line 3: byte 0xE9"},
        {"id,v\n1,a\n2", "too broken to show its key"},
        {"v,id\na\n", "too broken to show its key"},
        {"idd,v\n", "key column \"id\" is missing; the header has \"idd\", \"v\""},
        {"id,,v\n", "column 2 of the header has no name"},
        {"id,v,V\n", "are both column \"v\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect(engine, "text", cases[i][0], ROWS, cases[i][1]);
    }
}

static void converts_without_loss(void **engine) {
    static const char *const cases[][3] = {
        {"integer", " +05.0 ", "5"},
        {"integer", "9223372036854775808", "bad"},
        {"integer", "1.000", "is ambiguous"},
        {"decimal(4,2)", "-1.500", "-1.50"},
        {"decimal(4,2)", "1.505", "bad"},
        {"decimal(4,2)", "100", "bad"},
        {"decimal(38,1)", "-123456789012345678901234.5", "-123456789012345678901234.5"},
        {"double", "25e-1", "2.5"},
        {"double", "1e999", "bad"},
        {"boolean", "Yes", "true"},
        {"date", "1969-12-31", "1969-12-31"},
        {"date", "2023-02-29", "bad"},
        {"timestamp", "2024-01-02T10:00:00+01:00", "2024-01-02 09:00:00"},
        {"binary", "4142", "AB"},
        {"json", "\"{\"\"b\"\": [1.10, \"\"\\u0041\"\"], \"\"a\"\": {}}\"",
         "{\"a\":{},\"b\":[1.1,\"A\"]}"},
        {"json", "[1", "bad"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *csv = g_strdup_printf("id,v\n1,%s\n", cases[i][1]);
        expect(engine, cases[i][0], csv, "if(_problem IS NULL, CAST(v AS VARCHAR), 'bad')",
               cases[i][2]);
    }
}

static void keeps_lines_and_places_across_blocks(void **engine) {
    g_autoptr(GString) csv = g_string_new("id,v\r\n");
    for (int i = 1; i <= 100000; i++) {
        g_string_append_printf(csv, "%d,\"a \"\"long\"\" caf\xC3\xA9\r\n%d\"\r\n", i, i);
    }
    expect(engine, "text", csv->str,
           "count(DISTINCT v) FILTER (_place = CAST(id AS BIGINT) AND _line = 2 * _place AND "
           "v = 'a \"long\" caf\xC3\xA9\r\n' || id)",
           "100000");
    expect(engine, "text", csv->str, "count(*)", "100000");
}

static int open_engine(void **engine) {
    VarveError error = {0};
    *engine = vv_embedded_open_scratch(&monitor, &error);
    return *engine == NULL;
}

static int close_engine(void **engine) {
    vv_engine_close(*engine);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_quotes_and_line_ends),
        cmocka_unit_test(marks_bad_rows),
        cmocka_unit_test(refuses_broken_files),
        cmocka_unit_test(converts_without_loss),
        cmocka_unit_test(keeps_lines_and_places_across_blocks),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
