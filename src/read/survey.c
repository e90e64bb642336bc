#include "read/survey.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/text.h"
#include "read/verdict.h"

enum { RECORDS_IN_ADVANCE = 2000 };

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

struct VvSurvey {
    const VvLayout *layout;
    VvMonitor *monitor;
    Finding *findings; /* by slot */
    size_t open_count;
    atomic_bool had_to_learn;
    GMutex lock; /* for searching, and for writing to the columns */
};

typedef struct {
    VvSurvey *survey;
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

static void settle(VvSurvey *survey, Finding *finding, VvConvention reading, char mark) {
    finding->reading = reading;
    finding->mark = mark;
    remember(finding);
    survey->open_count--;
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
        settle(search->survey, finding, clue.proves, (char)(is_time ? clue.mark : 0));
    }
}

/* The cells of a misshapen record may belong to other columns, so they prove nothing. */
static void study_record(Search *search, const VvPartLayout *part) {
    const VvLayout *layout = search->survey->layout;
    const VvRecord *record = &search->record;
    size_t width = part->part->header.fields->len;
    bool is_padded =
        record->count < width && layout->settings->pads_short_rows && !record->may_be_cut;
    if (record->damage != NULL || (record->count != width && !is_padded)) {
        return;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        Finding *finding = &search->survey->findings[i];
        int field = part->fields[i];
        if (!finding->is_settled && field >= 0 && (size_t)field < record->count &&
            !vv_cell_is_native(part->part, record, field)) {
            study_cell(search, part->part, finding, record->cells[field]);
        }
    }
}

static bool is_over(const Search *search) {
    return search->wanted != NULL ? search->wanted->is_settled
                                  : search->records_left <= 0 || search->survey->open_count == 0;
}

static VvOk search_part(Search *search, const VvPartLayout *layout, VarveError *error) {
    const VvPart *part = layout->part;
    void *pass = part->format->pass_new(part->file);
    void *batch = part->format->batch_new(part->file);
    bool is_sound = true;
    VvBatchSize size = {.records = 1};
    while (is_sound && size.records > 0 && !is_over(search)) {
        size = (VvBatchSize){0};
        is_sound = vv_may_continue(search->survey->monitor, error) &&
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
static bool was_respelled(const VvSurvey *survey, const Finding *finding) {
    for (size_t i = 0; i < survey->layout->slot_count; i++) {
        const Finding *other = &survey->findings[i];
        if (other->witness != NULL && other->remembered.reading == finding->remembered.reading &&
            other->reading != other->remembered.reading) {
            return true;
        }
    }
    return false;
}

/* Spreadsheets separate by semicolons or tabs where the comma marks decimals. */
static bool may_have_decimal_commas(const VvSurvey *survey) {
    for (size_t i = 0; i < survey->layout->part_count; i++) {
        char separator = survey->layout->parts[i].part->header.separator;
        if (separator == ';' || separator == '\t') {
            return true;
        }
    }
    for (size_t i = 0; i < survey->layout->slot_count; i++) {
        const Finding *other = &survey->findings[i];
        if (other->witness != NULL && other->reading == VV_DECIMAL_COMMA) {
            return true;
        }
    }
    return false;
}

static void settle_without_proof(VvSurvey *survey, Finding *finding) {
    VarveType kind = finding->slot->converter.type.kind;
    VvVerdict verdict = finding->remembered;
    if (verdict.reading != VV_UNSETTLED) {
        verdict.reading = was_respelled(survey, finding) ? VV_UNSETTLED : verdict.reading;
    } else if (finding->has_ambiguous_cell && vv_is_number(kind) &&
               !may_have_decimal_commas(survey)) {
        finding->is_own = true;
        verdict.reading = VV_DECIMAL_POINT;
        verdict.mark = kind == VARVE_INTEGER ? ',' : '.';
    }
    settle(survey, finding, verdict.reading, verdict.mark);
}

static VvOk run_search(VvSurvey *survey, const Finding *wanted, VarveError *error) {
    const VvLayout *layout = survey->layout;
    g_autofree VvSlice *cells = g_new0(VvSlice, VV_MAX_COLUMNS);
    Search search = {survey, wanted, RECORDS_IN_ADVANCE, {.cells = cells}};
    for (size_t i = 0; i < layout->part_count && !is_over(&search); i++) {
        if (!search_part(&search, &layout->parts[i], error)) {
            return false;
        }
    }
    bool has_seen_all = !is_over(&search);
    for (size_t i = 0; has_seen_all && i < layout->slot_count; i++) {
        if (!survey->findings[i].is_settled) {
            settle_without_proof(survey, &survey->findings[i]);
        }
    }
    return true;
}

VvSurvey *vv_survey_new(const VvLayout *layout, VvMonitor *monitor, VarveError *error) {
    VvSurvey *survey = g_new0(VvSurvey, 1);
    survey->layout = layout;
    survey->monitor = monitor;
    survey->findings = g_new0(Finding, layout->slot_count);
    g_mutex_init(&survey->lock);
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        Finding *finding = &survey->findings[i];
        finding->slot = slot;
        finding->is_settled = !slot->is_surveyed;
        if (slot->is_surveyed) {
            finding->remembered =
                vv_verdict_recall(slot->column->settled_format, slot->converter.type.kind);
            finding->currency = finding->remembered.currency;
            survey->open_count++;
        }
    }
    if (survey->open_count > 0 && !run_search(survey, NULL, error)) {
        vv_survey_free(survey);
        return NULL;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        survey->findings[i].was_settled = survey->findings[i].is_settled;
        survey->findings[i].had_currency = survey->findings[i].currency != 0;
    }
    return survey;
}

void vv_survey_free(VvSurvey *survey) {
    for (size_t i = 0; i < survey->layout->slot_count; i++) {
        g_free(survey->findings[i].witness);
    }
    g_free(survey->findings);
    g_mutex_clear(&survey->lock);
    g_free(survey);
}

void vv_survey_describe(const VvSurvey *survey, GString *terms) {
    for (size_t i = 0; i < survey->layout->slot_count; i++) {
        const Finding *finding = &survey->findings[i];
        g_string_append_printf(terms, "%u ", finding->had_currency ? finding->currency : 0);
        if (finding->was_settled) {
            g_string_append_printf(terms, "%d %d %d", finding->reading, finding->mark,
                                   finding->witness != NULL);
        }
        g_string_append_c(terms, ';');
    }
}

static bool needs_reading(const Finding *finding, const VvClue *clue) {
    return finding->slot->is_surveyed && (clue->is_ambiguous || clue->proves != VV_UNSETTLED);
}

bool vv_survey_knew(VvSurvey *survey, size_t slot, const VvClue *clue) {
    const Finding *finding = &survey->findings[slot];
    bool knew = (clue->currency == 0 || finding->had_currency) &&
                (!needs_reading(finding, clue) || finding->was_settled);
    if (!knew && !survey->had_to_learn) {
        survey->had_to_learn = true;
    }
    return knew;
}

bool vv_survey_had_to_learn(const VvSurvey *survey) {
    return survey->had_to_learn;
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

static VvOk check_currency(VvSurvey *survey, Finding *finding, VvSlice cell, gunichar sign,
                           VarveError *error) {
    if (!finding->shows_currency) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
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

static VvOk wait_for_verdict(VvSurvey *survey, const Finding *finding, VarveError *error) {
    if (finding->is_settled) {
        return true;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    return finding->is_settled || run_search(survey, finding, error);
}

static void note_leaning(VvSurvey *survey, Finding *finding) {
    if (!finding->is_own && !finding->leans) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
        finding->leans = true;
        remember(finding);
    }
}

VvOk vv_survey_ask(VvSurvey *survey, size_t slot, VvSlice cell, const VvClue *clue,
                   VvConvention *reading, VarveError *error) {
    Finding *finding = &survey->findings[slot];
    *reading = VV_UNSETTLED;
    if (clue->currency != 0 && !check_currency(survey, finding, cell, clue->currency, error)) {
        return false;
    }
    if (!needs_reading(finding, clue)) {
        return true;
    }
    if (!wait_for_verdict(survey, finding, error)) {
        return false;
    }
    *reading = finding->reading;
    bool is_time = vv_is_time(finding->slot->converter.type.kind);
    if (clue->is_ambiguous) {
        if (*reading != VV_UNSETTLED && (finding->mark == 0 || finding->mark == clue->mark)) {
            note_leaning(survey, finding);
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
