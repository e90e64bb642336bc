#include "read/xlsx/styles.h"

#include <string.h>

/* Spreadsheets stop at about 65,000 styles. */
enum { MAX_STYLES = 1000000, MAX_PADDED_DIGITS = 40 };

/* Ranges of the ids that need no definition. From 27 on they depend on the language: 27 to 36 and
 * 50 to 58 are East Asian, 59 to 81 Thai. */
static const struct {
    guint first, last;
    VvShownAs shown_as;
} built_in[] = {
    {2, 2, VV_SHOWN_WITH_DECIMALS},   {4, 4, VV_SHOWN_WITH_DECIMALS},
    {7, 13, VV_SHOWN_WITH_DECIMALS},  {14, 17, VV_SHOWN_AS_DATE},
    {18, 21, VV_SHOWN_AS_TIME},       {22, 22, VV_SHOWN_AS_TIMESTAMP},
    {27, 31, VV_SHOWN_AS_DATE},       {32, 35, VV_SHOWN_AS_TIME},
    {36, 36, VV_SHOWN_AS_DATE},       {39, 40, VV_SHOWN_WITH_DECIMALS},
    {43, 44, VV_SHOWN_WITH_DECIMALS}, {45, 45, VV_SHOWN_AS_TIME},
    {46, 46, VV_SHOWN_AS_DURATION},   {47, 47, VV_SHOWN_AS_TIME},
    {48, 48, VV_SHOWN_WITH_DECIMALS}, {49, 49, VV_SHOWN_AS_TEXT},
    {50, 58, VV_SHOWN_AS_DATE},       {71, 74, VV_SHOWN_AS_DATE},
    {75, 76, VV_SHOWN_AS_TIME},       {77, 77, VV_SHOWN_AS_TIMESTAMP},
    {78, 78, VV_SHOWN_AS_TIME},       {79, 79, VV_SHOWN_AS_DURATION},
    {80, 80, VV_SHOWN_AS_TIME},       {81, 81, VV_SHOWN_AS_DATE},
};

static VvNumberFormat built_in_format(guint id) {
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
        if (id >= built_in[i].first && id <= built_in[i].last) {
            return (VvNumberFormat){.shown_as = built_in[i].shown_as};
        }
    }
    return (VvNumberFormat){0};
}

/* The first section of a format code in lower case, less its literals, colours and locale.
 * Elapsed time, as in [h]:mm, leaves a "[". */
static char *placeholders_of(const char *code) {
    GString *kept = g_string_new(NULL);
    while (*code != '\0' && *code != ';') {
        char symbol = *code++;
        if (symbol == '"' || symbol == '[') {
            const char *end = strchrnul(code, symbol == '"' ? '"' : ']');
            if (symbol == '[' && end > code && code + strspn(code, "hmsHMS") == end) {
                g_string_append_c(kept, '[');
            }
            code = *end != '\0' ? end + 1 : end;
        } else if (strchr("\\_*", symbol) != NULL) {
            code += *code != '\0';
        } else {
            g_string_append_c(kept, g_ascii_tolower(symbol));
        }
    }
    return g_string_free(kept, FALSE);
}

static VvShownAs classify(const char *placeholders) {
    if (strchr(placeholders, '[') != NULL) {
        return VV_SHOWN_AS_DURATION;
    }
    /* Beside digits, a letter is a unit that its writer did not quote, as in 0.00 USD. */
    const char *digits = strpbrk(placeholders, "0#?");
    const char *letters = strpbrk(placeholders, "ymdhs");
    bool is_second_fraction = strstr(placeholders, "s.0") || strstr(placeholders, "s,0");
    if (letters == NULL || (digits != NULL && !is_second_fraction)) {
        if (strcmp(placeholders, "@") == 0) {
            return VV_SHOWN_AS_TEXT;
        }
        return strpbrk(placeholders, ".%/") != NULL ? VV_SHOWN_WITH_DECIMALS : VV_SHOWN_AS_NUMBER;
    }
    if (strpbrk(placeholders, "hs") == NULL) {
        return VV_SHOWN_AS_DATE;
    }
    return strpbrk(placeholders, "yd") != NULL ? VV_SHOWN_AS_TIMESTAMP : VV_SHOWN_AS_TIME;
}

static VvNumberFormat custom_format(const char *code) {
    g_autofree char *placeholders = placeholders_of(code);
    size_t zeros = strspn(placeholders, "0");
    if (zeros > 1 && zeros <= MAX_PADDED_DIGITS && placeholders[zeros] == '\0') {
        return (VvNumberFormat){VV_SHOWN_AS_TEXT, (int)zeros};
    }
    return (VvNumberFormat){.shown_as = classify(placeholders)};
}

typedef struct {
    const VvPackage *package;
    GHashTable *custom; /* from id to VvNumberFormat */
    GArray *ids;        /* of each cell style's number format */
    bool in_formats, in_cell_styles;
    VarveError *error;
} Reader;

/* <numFmt> and <xf> also appear in other lists, which cells do not refer to. */
static void note_list(Reader *reader, const char *name, bool is_inside) {
    if (strcmp(name, "numFmts") == 0) {
        reader->in_formats = is_inside;
    } else if (strcmp(name, "cellXfs") == 0) {
        reader->in_cell_styles = is_inside;
    }
}

static VvOk on_start(void *data, const char *name, const char **attributes) {
    Reader *reader = data;
    note_list(reader, name, true);
    guint id = 0;
    bool has_id = vv_xml_count(vv_xml_attribute(attributes, "numFmtId"), &id);
    const char *code = vv_xml_attribute(attributes, "formatCode");
    if (reader->in_formats && has_id && code != NULL) {
        VvNumberFormat format = custom_format(code);
        g_hash_table_insert(reader->custom, GUINT_TO_POINTER(id),
                            g_memdup2(&format, sizeof format));
    } else if (reader->in_cell_styles && strcmp(name, "xf") == 0) {
        g_array_append_val(reader->ids, id);
    }
    return reader->ids->len + g_hash_table_size(reader->custom) <= MAX_STYLES ||
           vv_package_damaged(reader->package, reader->error, "it has over a million styles");
}

static bool on_end(void *data, const char *name) {
    note_list(data, name, false);
    return true;
}

VvOk vv_xlsx_styles_read(VvPackage *package, const char *part, GArray *styles, VarveError *error) {
    static const VvXmlHandlers handlers = {.start = on_start, .end = on_end};
    g_autoptr(GHashTable) custom = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    Reader reader = {.package = package, .custom = custom, .ids = ids, .error = error};
    if (!vv_package_parse(package, part, &handlers, &reader, error)) {
        return false;
    }
    for (guint i = 0; i < ids->len; i++) {
        guint id = g_array_index(ids, guint, i);
        const VvNumberFormat *defined = g_hash_table_lookup(custom, GUINT_TO_POINTER(id));
        VvNumberFormat format = defined != NULL ? *defined : built_in_format(id);
        g_array_append_val(styles, format);
    }
    return true;
}
