#include "read/verdict.h"

#include <string.h>

static const struct {
    const char *text;
    VvConvention reading;
    char mark;
} forms[] = {
    {"1,234.56", VV_DECIMAL_POINT, 0},  {"1.234,56", VV_DECIMAL_COMMA, 0},
    {"1234.56", VV_DECIMAL_POINT, '.'}, {"1,234", VV_DECIMAL_POINT, ','},
    {"%d/%m/%Y", VV_DAY_FIRST, '/'},    {"%m/%d/%Y", VV_MONTH_FIRST, '/'},
    {"%d-%m-%Y", VV_DAY_FIRST, '-'},    {"%m-%d-%Y", VV_MONTH_FIRST, '-'},
    {"%d.%m.%Y", VV_DAY_FIRST, '.'},    {"%m.%d.%Y", VV_MONTH_FIRST, '.'},
};

VvVerdict vv_verdict_recall(const char *settled_format, VarveType kind) {
    VvVerdict verdict = {0};
    if (settled_format == NULL || vv_is_time(kind) != (settled_format[0] == '%')) {
        return verdict;
    }
    if (g_unichar_type(g_utf8_get_char(settled_format)) == G_UNICODE_CURRENCY_SYMBOL) {
        verdict.currency = g_utf8_get_char(settled_format);
        settled_format = g_utf8_next_char(settled_format);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (strcmp(forms[i].text, settled_format) == 0) {
            verdict.reading = forms[i].reading;
            verdict.mark = forms[i].mark;
        }
    }
    return verdict;
}

VvVerdict vv_verdict_update(VvVerdict known, VvVerdict proven) {
    VvVerdict verdict = proven.reading != VV_UNSETTLED ? proven : known;
    verdict.currency = proven.currency != 0 ? proven.currency : known.currency;
    return verdict;
}

char *vv_verdict_text(VvVerdict verdict) {
    g_autoptr(GString) text = g_string_new("");
    if (verdict.currency != 0) {
        g_string_append_unichar(text, verdict.currency);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (forms[i].reading == verdict.reading && forms[i].mark == verdict.mark) {
            g_string_append(text, forms[i].text);
        }
    }
    return text->len > 0 ? g_strdup(text->str) : NULL;
}
