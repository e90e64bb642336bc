/* Single cells. types.bats covers how a column settles its ambiguous ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "read/values/values.h"

/* `meaning` is a plain spelling, or "!" and a part of the problem. */
typedef struct {
    const char *type, *format, *cell, *meaning;
} Case;

static VvSlice slice(const char *text) {
    return (VvSlice){text, strlen(text)};
}

static void expect(const Case *test) {
    VvConverter converter = {0};
    VvSpelling spelling = {0};
    assert_true(vv_type_parse(test->type, &converter.type));
    assert_true(test->format == NULL ||
                vv_spelling_parse(test->format, converter.type.kind, &spelling));
    VvValue value;
    VvValue wanted;
    VvClue clue;
    const char *problem =
        vv_convert_written(&converter, &spelling, slice(test->cell), NULL, &value, &clue);
    g_free(spelling.pattern);
    bool is_right = test->meaning[0] == '!'
                        ? problem != NULL && strstr(problem, test->meaning + 1) != NULL
                        : vv_convert(&converter, slice(test->meaning), NULL, &wanted) == NULL &&
                              vv_value_equal(converter.type, &value, &wanted);
    if (!is_right) {
        fail_msg("%s should be %s: %s", test->cell, test->meaning, problem != NULL ? problem : "");
    }
}

static void reads_numbers(void **state) {
    (void)state;
    static const Case cases[] = {
        {"decimal(12,2)", NULL, "1.234,5", "1234.5"},
        {"decimal(12,2)", NULL, "1\u202F234,50 €", "1234.5"},
        {"decimal(12,2)", NULL, "($1,234.50)", "-1234.5"},
        {"decimal(12,2)", NULL, "1'234.5-", "-1234.5"},
        {"decimal(12,2)", NULL, "−,5", "-0.5"},
        {"decimal(12,2)", NULL, "1,5E-1", "0.15"},
        {"decimal(2,2)", NULL, "0.00", "0"},
        {"decimal(12,2)", NULL, "1,234", "!ambiguous"},
        {"decimal(12,2)", "1.234,56", "1.234", "1234"},
        {"decimal(12,2)", "1.234,56", "1,234", "!more decimals"},
        {"decimal(12,2)", "1.234,56", "1.5", "!format"},
        {"decimal(12,2)", "$1,234.56", "€5", "!currency"},
        {"integer", NULL, "12,34,567", "1234567"},
        {"integer", NULL, "1,23,4", "!not an integer"},
        {"integer", NULL, "12 34", "!not an integer"},
        {"integer", NULL, "-5-", "!not an integer"},
        {"integer", NULL, "(5", "!not an integer"},
        {"integer", NULL, "1e99999999999", "!range"},
        {"integer", NULL, "5%", "!percentage"},
        {"double", NULL, "0,125", "0.125"},
        {"double", NULL, "9007199254740992", "9.007199254740992e15"},
        {"double", NULL, "9007199254740993", "!more digits"},
        {"boolean", NULL, "ON", "true"},
        {"boolean", NULL, "n", "false"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect(&cases[i]);
    }
}

static void reads_times(void **state) {
    (void)state;
    static const Case cases[] = {
        {"date", NULL, "13/4/2024", "2024-04-13"},
        {"date", NULL, "4-13-2024", "2024-04-13"},
        {"date", NULL, "04.03.2024", "2024-03-04"},
        {"date", NULL, "20240304", "2024-03-04"},
        {"date", NULL, "Monday, March 4th, 2024", "2024-03-04"},
        {"date", NULL, "Tue, 4 Mar 2024", "!not a date"},
        {"date", NULL, "2024/3/4 00:00:00", "2024-03-04"},
        {"date", NULL, "2024-03-04 00:00:01", "!time of day"},
        {"date", NULL, "03/04/2024", "!ambiguous"},
        {"date", NULL, "4-Mar-24", "!two-digit"},
        {"date", NULL, "March 2024", "!not a date"},
        {"date", "DD/MM/YY", "04/03/69", "1969-03-04"},
        {"date", "DD/MM/YY", "04/03/2024", "2024-03-04"},
        {"date", "%d/%m/%Y", "2024-03-04", "2024-03-04"},
        {"date", "%d/%m/%Y", "04/13/2024", "!format"},
        {"date", "%Y-%d-%m", "2024-03-04", "2024-04-03"},
        {"date", "%d%m%Y", "1122024", "!format"},
        {"timestamp", NULL, "3/13/2024 12:05 AM", "2024-03-13 00:05"},
        {"timestamp", NULL, "4 Mar 2024 9:05:01.5 pm -0500", "2024-03-05 02:05:01.5"},
        {"timestamp", NULL, "2024-03-04 09:05:00 UTC", "2024-03-04 09:05"},
        {"timestamp", NULL, "2024-03-04 09:05 CST", "!not a time"},
        {"timestamp", NULL, "2024-03-04 13:05 PM", "!not a time"},
        {"timestamp", "MM/DD/YYYY", "03/04/2024 9:05", "2024-03-04 09:05"},
        {"timestamp", "dd.mm.yyyy hh.mm", "04.03.2024 09.05", "2024-03-04 09:05"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect(&cases[i]);
    }
}

static void guesses_only_what_has_one_meaning(void **state) {
    (void)state;
    assert_true(vv_could_be((VvType){.kind = VARVE_INTEGER}, slice("1,234,567")));
    assert_false(vv_could_be((VvType){.kind = VARVE_INTEGER}, slice("007")));
    assert_false(vv_could_be((VvType){.kind = VARVE_DATE}, slice("03/04/2024")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_numbers),
        cmocka_unit_test(reads_times),
        cmocka_unit_test(guesses_only_what_has_one_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
