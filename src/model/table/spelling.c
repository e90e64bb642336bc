/* Parses a column's `format`. */
#include <string.h>

#include "model/table/table.h"

enum { THOUSANDS_GROUP = 3 };

typedef struct {
    const char *written, *meaning;
} Token;

/* In both lists a token comes before those that it starts with. */
static const Token directives[] = {
    {"%Y", "%Y"},    {"%y", "%y"},       {"%m", "%m"}, {"%-m", "%m"},      {"%b", "%b"},
    {"%B", "%b"},    {"%h", "%b"},       {"%d", "%d"}, {"%-d", "%d"},      {"%e", "%d"},
    {"%a", "%a"},    {"%A", "%a"},       {"%H", "%H"}, {"%-H", "%H"},      {"%I", "%I"},
    {"%-I", "%I"},   {"%M", "%M"},       {"%S", "%S"}, {"%f", "%f"},       {"%p", "%p"},
    {"%z", "%z"},    {"%:z", "%z"},      {"%Z", "%z"}, {"%F", "%Y-%m-%d"}, {"%D", "%m/%d/%y"},
    {"%R", "%H:%M"}, {"%T", "%H:%M:%S"}, {NULL, NULL}};

static const Token words[] = {
    {"YYYY", "%Y"}, {"YY", "%y"},   {"MONTH", "%b"},  {"MON", "%b"},  {"MMMM", "%b"},
    {"MMM", "%b"},  {"MM", "%m"},   {"MI", "%M"},     {"M", "%m"},    {"DDDD", "%a"},
    {"DDD", "%a"},  {"DD", "%d"},   {"D", "%d"},      {"EEEE", "%a"}, {"EEE", "%a"},
    {"HH24", "%H"}, {"HH12", "%I"}, {"HH", "%H"},     {"H", "%H"},    {"SSSSSS", "%f"},
    {"SSS", "%f"},  {"SS", "%S"},   {"FFFFFF", "%f"}, {"FFF", "%f"},  {"AM/PM", "%p"},
    {"AM", "%p"},   {"PM", "%p"},   {"TT", "%p"},     {"A", "%p"},    {"XXX", "%z"},
    {"Z", "%z"},    {"'T'", "T"},   {"T", "T"},       {NULL, NULL}};

static const Token *find_token(const char *text, bool is_strptime) {
    for (const Token *token = is_strptime ? directives : words; token->written != NULL; token++) {
        if (is_strptime ? g_str_has_prefix(text, token->written)
                        : g_ascii_strncasecmp(text, token->written, strlen(token->written)) == 0) {
            return token;
        }
    }
    return NULL;
}

static char *translate_pattern(const char *format) {
    bool is_strptime = strchr(format, '%') != NULL;
    bool follows_hour = false; /* where MM means minutes */
    g_autoptr(GString) pattern = g_string_new("");
    while (*format != '\0') {
        const Token *token = find_token(format, is_strptime);
        if (token == NULL && (is_strptime ? *format == '%' : g_ascii_isalnum(*format))) {
            return NULL;
        }
        if (token == NULL) {
            g_string_append_c(pattern, *format++);
            continue;
        }
        bool is_minute = follows_hour && strcmp(token->meaning, "%m") == 0;
        g_string_append(pattern, is_minute ? "%M" : token->meaning);
        follows_hour = !is_strptime && token->written[0] == 'H';
        format += strlen(token->written);
    }
    return g_strdup(pattern->str);
}

/* How many directives have one of `letters`, and where the last of them is. */
static int count_directives(const char *pattern, const char *letters, const char **place) {
    int count = 0;
    for (const char *at = strchr(pattern, '%'); at != NULL; at = strchr(at + 1, '%')) {
        if (strchr(letters, at[1]) != NULL) {
            count++;
            *place = at;
        }
    }
    return count;
}

static bool parse_pattern(const char *format, VvSpelling *spelling) {
    g_autofree char *pattern = translate_pattern(format);
    const char *year = NULL;
    const char *month = NULL;
    const char *day = NULL;
    const char *other = NULL;
    if (pattern == NULL || count_directives(pattern, "Yy", &year) != 1 ||
        count_directives(pattern, "mb", &month) != 1 || count_directives(pattern, "d", &day) != 1 ||
        count_directives(pattern, "I", &other) > count_directives(pattern, "p", &other)) {
        return false;
    }
    if (day < month) {
        spelling->reading = VV_DAY_FIRST;
    } else if (month < year) {
        spelling->reading = VV_MONTH_FIRST;
    }
    spelling->pattern = g_steal_pointer(&pattern);
    return true;
}

/* `example` has only digits, points and commas. */
static VvConvention example_reading(const char *example, VarveType kind) {
    const char *first = strpbrk(example, ".,");
    if (first == NULL) {
        return VV_UNSETTLED;
    }
    const char *last = first;
    for (const char *at = first; at != NULL; at = strpbrk(at + 1, ".,")) {
        last = at;
    }
    bool could_group = first == last && strlen(last + 1) == THOUSANDS_GROUP &&
                       last - example <= THOUSANDS_GROUP && example[0] != '0';
    if (could_group && kind != VARVE_INTEGER) {
        return VV_UNSETTLED;
    }
    bool last_groups = could_group || (first != last && *first == *last);
    return (*last == '.') != last_groups ? VV_DECIMAL_POINT : VV_DECIMAL_COMMA;
}

static bool parse_example(const char *format, VarveType kind, VvSpelling *spelling) {
    g_autoptr(GString) example = g_string_new("");
    for (const char *at = format; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_ascii_isdigit(*at) || strchr("#.,", *at) != NULL) {
            g_string_append_c(example, *at);
        } else if (g_unichar_type(character) == G_UNICODE_CURRENCY_SYMBOL) {
            spelling->currency = character;
        } else if (!g_unichar_isspace(character) && character != '\'' && character != U'’') {
            return false;
        }
    }
    spelling->reading = example_reading(example->str, kind);
    return spelling->reading != VV_UNSETTLED;
}

static bool parse_epoch(const char *format, VvSpelling *spelling) {
    static const int units[] = {G_USEC_PER_SEC, G_TIME_SPAN_MILLISECOND, 1};
    const int choice = vv_choice_find(VV_WORDS("epoch_s", "epoch_ms", "epoch_us"), format);
    spelling->epoch_unit = choice >= 0 ? units[choice] : 0;
    return choice >= 0;
}

bool vv_spelling_parse(const char *format, VarveType kind, VvSpelling *spelling) {
    *spelling = (VvSpelling){0};
    if (!g_utf8_validate(format, -1, NULL)) {
        return false;
    }
    return vv_is_time(kind) ? parse_epoch(format, spelling) || parse_pattern(format, spelling)
                            : vv_is_number(kind) && parse_example(format, kind, spelling);
}

static bool parses(const char *format, VarveType kind) {
    VvSpelling spelling;
    bool is_valid = vv_spelling_parse(format, kind, &spelling);
    g_free(spelling.pattern);
    return is_valid;
}

bool vv_format_suits(const char *format, VarveType kind) {
    return kind == VARVE_TEXT ? parses(format, VARVE_TIMESTAMP) || parses(format, VARVE_DECIMAL)
                              : parses(format, kind);
}
