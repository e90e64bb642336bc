#include "read/columns/infer.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#include "base/text.h"

enum { RECORDS_IN_ADVANCE = 2000 };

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

typedef struct {
    const VvSlot *slot;
    VvVerdict remembered;
    VvConvention reading; /* with `mark`, as in VvVerdict; both are fixed once `is_settled` */
    char mark;
    char *witness; /* the value that proved the reading, and its place; or NULL */
    bool has_ambiguous_cell;
    bool is_own;                /* the reading owes nothing to earlier deliveries */
    atomic_bool shows_currency; /* a cell has the sign */
    atomic_bool leans;          /* a cell was read as remembered */
    atomic_bool is_settled;
    atomic_uint currency;
    bool was_settled, had_currency; /* in advance */
} Finding;

struct VvInference {
    const VvLayout *layout;
    VvMonitor *monitor;
    Finding *findings; /* by slot */
    size_t open_count;
    GMutex lock; /* for searching, and for writing to the columns */
};

typedef struct {
    VvInference *inference;
    const Finding *wanted; /* NULL: any, within `records_left` */
    int64_t records_left;
    VvRecord record;
} Search;

static void keep_verdict(char **format, VvVerdict verdict) {
    char *text = vv_verdict_text(verdict);
    if (text != NULL) {
        g_free(*format);
        *format = text;
    }
}

static void remember(const Finding *finding) {
    VvColumn *column = finding->slot->column;
    VvVerdict own = {.currency = finding->shows_currency ? finding->currency : 0};
    if (finding->is_own) {
        own.reading = finding->reading;
        own.mark = finding->mark;
    }
    keep_verdict(&column->proven_format, own);
    keep_verdict(&column->settled_format, vv_verdict_update(finding->remembered, own));
    column->leans_on_settled |= finding->leans;
}

static void settle(VvInference *inference, Finding *finding, VvConvention reading, char mark) {
    finding->reading = reading;
    finding->mark = mark;
    remember(finding);
    inference->open_count--;
    finding->is_settled = true;
}

static void study_cell(Search *search, const VvPart *part, Finding *finding, VvSlice cell) {
    VvValue value;
    VvClue clue;
    vv_convert_written(&finding->slot->converter, &(VvSpelling){0}, cell, NULL, &value, &clue);
    finding->has_ambiguous_cell |= clue.is_ambiguous;
    if (finding->currency == 0 && clue.currency != 0) {
        finding->currency = clue.currency;
        finding->shows_currency = true;
    }
    if (clue.proves != VV_UNSETTLED) {
        finding->is_own = true;
        g_autofree char *shown = vv_excerpt(cell.text, (gssize)cell.length);
        finding->witness = g_strdup_printf("%s (%s, line %" PRId64 ")", shown, part->source->name,
                                           search->record.line);
        bool is_time = vv_is_time(finding->slot->converter.type.kind);
        settle(search->inference, finding, clue.proves, (char)(is_time ? clue.mark : 0));
    }
}

/* The cells of a misshapen record may belong to other columns, so they prove nothing. */
static void study_record(Search *search, const VvPartLayout *part) {
    const VvLayout *layout = search->inference->layout;
    const VvRecord *record = &search->record;
    size_t width = part->part->header.width;
    bool is_padded =
        record->count < width && layout->settings->pads_short_rows && !record->may_be_cut;
    if (record->damage != NULL || (record->count != width && !is_padded)) {
        return;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        Finding *finding = &search->inference->findings[i];
        int field = part->fields[i];
        const bool is_constant = field >= 0 && (size_t)field >= width;
        if (!finding->is_settled && field >= 0 && (is_constant || (size_t)field < record->count) &&
            !vv_cell_is_native(part->part, record, field)) {
            const VvSlice cell = is_constant ? vv_part_field(part->part, (size_t)field)->constant
                                             : record->cells[field];
            study_cell(search, part->part, finding, vv_slot_clean(finding->slot, part->part, cell));
        }
    }
}

static bool is_over(const Search *search) {
    return search->wanted != NULL ? search->wanted->is_settled
                                  : search->records_left <= 0 || search->inference->open_count == 0;
}

static VvOk search_part(Search *search, const VvPartLayout *layout, VarveError *error) {
    const VvPart *part = layout->part;
    void *pass = part->format->pass_new(part->file);
    void *batch = part->format->batch_new(part->file);
    bool is_sound = true;
    VvBatchSize size = {.records = 1};
    while (is_sound && size.records > 0 && !is_over(search)) {
        size = (VvBatchSize){0};
        is_sound = vv_may_continue(search->inference->monitor, error) &&
                   part->format->take(pass, batch, &size, error);
        for (size_t i = 0; is_sound && i < size.records && !is_over(search); i++) {
            search->record.is_native = NULL;
            is_sound = part->format->next(batch, &search->record, error);
            if (is_sound) {
                study_record(search, layout);
                search->records_left--;
            }
        }
    }
    part->format->batch_free(batch);
    part->format->pass_free(pass);
    return is_sound;
}

/* Whether another column of its sort has changed its spelling, as when a file is saved again
 * under other regional settings. */
static bool was_respelled(const VvInference *inference, const Finding *finding) {
    for (size_t i = 0; i < inference->layout->slot_count; i++) {
        const Finding *other = &inference->findings[i];
        if (other->witness != NULL && other->remembered.reading == finding->remembered.reading &&
            other->reading != other->remembered.reading) {
            return true;
        }
    }
    return false;
}

/* Spreadsheets separate by semicolons or tabs where the comma marks decimals. */
static bool may_have_decimal_commas(const VvInference *inference) {
    for (size_t i = 0; i < inference->layout->part_count; i++) {
        char separator = inference->layout->parts[i].part->header.separator;
        if (separator == ';' || separator == '\t') {
            return true;
        }
    }
    for (size_t i = 0; i < inference->layout->slot_count; i++) {
        const Finding *other = &inference->findings[i];
        if (other->witness != NULL && other->reading == VV_DECIMAL_COMMA) {
            return true;
        }
    }
    return false;
}

static void settle_without_proof(VvInference *inference, Finding *finding) {
    VarveType kind = finding->slot->converter.type.kind;
    VvVerdict verdict = finding->remembered;
    if (verdict.reading != VV_UNSETTLED) {
        verdict.reading = was_respelled(inference, finding) ? VV_UNSETTLED : verdict.reading;
    } else if (finding->has_ambiguous_cell && vv_is_number(kind) &&
               !may_have_decimal_commas(inference)) {
        finding->is_own = true;
        verdict.reading = VV_DECIMAL_POINT;
        verdict.mark = kind == VARVE_INTEGER ? ',' : '.';
    }
    settle(inference, finding, verdict.reading, verdict.mark);
}

static VvOk run_search(VvInference *inference, const Finding *wanted, VarveError *error) {
    const VvLayout *layout = inference->layout;
    g_autofree VvSlice *cells = g_new0(VvSlice, VV_MAX_COLUMNS);
    Search search = {inference, wanted, RECORDS_IN_ADVANCE, {.cells = cells}};
    for (size_t i = 0; i < layout->part_count && !is_over(&search); i++) {
        if (!search_part(&search, &layout->parts[i], error)) {
            return false;
        }
    }
    bool has_seen_all = !is_over(&search);
    for (size_t i = 0; has_seen_all && i < layout->slot_count; i++) {
        if (!inference->findings[i].is_settled) {
            settle_without_proof(inference, &inference->findings[i]);
        }
    }
    return true;
}

VvInference *vv_inference_new(const VvLayout *layout, VvMonitor *monitor, VarveError *error) {
    VvInference *inference = g_new0(VvInference, 1);
    inference->layout = layout;
    inference->monitor = monitor;
    inference->findings = g_new0(Finding, layout->slot_count);
    g_mutex_init(&inference->lock);
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        Finding *finding = &inference->findings[i];
        finding->slot = slot;
        finding->is_settled = !slot->is_inferred;
        if (slot->is_inferred) {
            finding->remembered =
                vv_verdict_recall(slot->column->settled_format, slot->converter.type.kind);
            finding->currency = finding->remembered.currency;
            inference->open_count++;
        }
    }
    if (inference->open_count > 0 && !run_search(inference, NULL, error)) {
        vv_inference_free(inference);
        return NULL;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        inference->findings[i].was_settled = inference->findings[i].is_settled;
        inference->findings[i].had_currency = inference->findings[i].currency != 0;
    }
    return inference;
}

void vv_inference_free(VvInference *inference) {
    for (size_t i = 0; i < inference->layout->slot_count; i++) {
        g_free(inference->findings[i].witness);
    }
    g_free(inference->findings);
    g_mutex_clear(&inference->lock);
    g_free(inference);
}

void vv_inference_describe(const VvInference *inference, GString *terms) {
    for (size_t i = 0; i < inference->layout->slot_count; i++) {
        const Finding *finding = &inference->findings[i];
        g_string_append_printf(terms, "%u ", finding->had_currency ? finding->currency : 0);
        if (finding->was_settled) {
            g_string_append_printf(terms, "%d %d %d", finding->reading, finding->mark,
                                   finding->witness != NULL);
        }
        g_string_append_c(terms, ';');
    }
}

static bool needs_reading(const Finding *finding, const VvClue *clue) {
    return finding->slot->is_inferred && (clue->is_ambiguous || clue->proves != VV_UNSETTLED);
}

bool vv_inference_knew(const VvInference *inference, size_t slot, const VvClue *clue) {
    const Finding *finding = &inference->findings[slot];
    return (clue->currency == 0 || finding->had_currency) &&
           (!needs_reading(finding, clue) || finding->was_settled);
}

static bool refuse(const Finding *finding, VvSlice cell, const char *fault, const char *detail,
                   VarveError *error) {
    g_autofree char *shown = vv_excerpt(cell.text, (gssize)cell.length);
    return vv_fail(error, VARVE_REFUSED, "%s: %s %s%s", finding->slot->label, shown, fault, detail);
}

static bool ask_for_format(const Finding *finding, char mark, VarveError *error) {
    if (vv_is_time(finding->slot->converter.type.kind)) {
        return vv_hint(error,
                       "in varve.yml give the column format: \"DD%cMM%cYYYY\" or format: "
                       "\"MM%cDD%cYYYY\", and run varve apply",
                       mark, mark, mark, mark);
    }
    return vv_hint(error, "in varve.yml give the column format: \"1,234.56\" or format: "
                          "\"1.234,56\", and run varve apply");
}

static VvOk check_currency(VvInference *inference, Finding *finding, VvSlice cell, gunichar sign,
                           VarveError *error) {
    if (!finding->shows_currency) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inference->lock);
        finding->currency = finding->currency != 0 ? finding->currency : sign;
        finding->shows_currency = true;
        remember(finding);
    }
    if (finding->currency == sign) {
        return true;
    }
    g_autofree char *usual = vv_verdict_text((VvVerdict){.currency = finding->currency});
    refuse(finding, cell, "has another currency sign than the column's ", usual, error);
    return vv_hint(error, "keep mixed currencies as text; for a new one, give the column a "
                          "`format` that has its sign");
}

static VvOk wait_for_verdict(VvInference *inference, const Finding *finding, VarveError *error) {
    if (finding->is_settled) {
        return true;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inference->lock);
    return finding->is_settled || run_search(inference, finding, error);
}

static void note_leaning(VvInference *inference, Finding *finding) {
    if (!finding->is_own && !finding->leans) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inference->lock);
        finding->leans = true;
        remember(finding);
    }
}

VvOk vv_inference_ask(VvInference *inference, size_t slot, VvSlice cell, const VvClue *clue,
                      VvConvention *reading, VarveError *error) {
    Finding *finding = &inference->findings[slot];
    *reading = VV_UNSETTLED;
    if (clue->currency != 0 && !check_currency(inference, finding, cell, clue->currency, error)) {
        return false;
    }
    if (!needs_reading(finding, clue)) {
        return true;
    }
    if (!wait_for_verdict(inference, finding, error)) {
        return false;
    }
    *reading = finding->reading;
    bool is_time = vv_is_time(finding->slot->converter.type.kind);
    if (clue->is_ambiguous) {
        if (*reading != VV_UNSETTLED && (finding->mark == 0 || finding->mark == clue->mark)) {
            note_leaning(inference, finding);
            return true;
        }
        refuse(finding, cell, "is ambiguous: ",
               is_time ? "it may start with the day or the month"
                       : "its separator may mark decimals or thousands",
               error);
    } else if (finding->witness != NULL && clue->proves != *reading) {
        refuse(finding, cell,
               is_time ? "has day and month in another order than "
                       : "has another decimal mark than ",
               finding->witness, error);
    } else {
        return true;
    }
    return ask_for_format(finding, clue->mark, error);
}
