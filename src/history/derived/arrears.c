/* Gathers where each input differs from what a derived table last read. */
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "history/derived/derived.h"
#include "history/derived/times.h"
#include "history/store/store.h"

/* What the log says of an input. */
typedef struct {
    const VvTable *table;
    int64_t last_load, last_overwrite, last_row_id, timed_loads, erasures;
    int64_t rewrites; /* after which it no longer has all the rows that it once had */
    VvTime starts;    /* by its standing loads */
    VvTime started;   /* by any that the derived table may have read, or that came since */
    VvTime erased_from;
} News;

typedef struct {
    VvSql sql;
    const VvTable *table;
    VvDerivation last;
    int64_t derived_by; /* the entry that has it */
    GArray *news;       /* News */
    GArray *edges;      /* VvEdge */
    VvArrears *arrears;
} Search;

/* After a rebuild or a lift, what it holds says nothing of what it should. */
static VvOk read_last(const VvSql *sql, const char *name, VvDerivation *last, int64_t *entry_number,
                      int64_t *latest_load) {
    g_autoptr(VvLog) log = vv_log_read(sql->engine, name, sql->error);
    bool is_void = false;
    *last = (VvDerivation){.starts = VV_NO_TIME};
    for (guint i = log != NULL ? log->entries->len : 0; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (vv_derivation_decode(entry, last)) {
            *entry_number = entry->load;
            break;
        }
        is_void |= vv_entry_is(entry, "rebuild") || vv_entry_is(entry, "lift");
    }
    last->known = is_void ? 0 : last->known;
    *latest_load = log != NULL ? log->next_load - 1 : 0;
    return log != NULL;
}

static VvOk read_news(const Search *search, News *news) {
    g_autoptr(VarveRows) row =
        vv_sql_row(&search->sql,
                   SQL(arrears, news, VV_TEXT("table_name", news->table->name),
                       VV_INT("known", search->last.known),
                       VV_INT("derived_by", search->derived_by), VV_TIME("dawn", VV_FIRST_TIME)));
    if (row == NULL) {
        return false;
    }
    size_t column = 0;
    int64_t *numbers[] = {&news->last_load,   &news->last_overwrite, &news->last_row_id,
                          &news->timed_loads, &news->erasures,       &news->rewrites};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        *numbers[i] = vv_rows_int(row, column++);
    }
    VvTime *times[] = {&news->starts, &news->started, &news->erased_from};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        *times[i] = vv_rows_time(row, column++);
    }
    if (news->table->derived == NULL) {
        return true;
    }
    /* Its first deliveries may be the empty ones that an undo has left. */
    VvDerivation own;
    const bool done =
        read_last(&search->sql, news->table->name, &own, &(int64_t){0}, &(int64_t){0});
    news->starts = own.starts;
    return done;
}

static VvTime earlier(VvTime a, VvTime b) {
    return a == VV_NO_TIME || b == VV_NO_TIME ? MAX(a, b) : MIN(a, b);
}

static void sum_up(const Search *search, const News *news) {
    VvArrears *arrears = search->arrears;
    const VvHorizon *horizon = &news->table->horizon;
    arrears->derivation.starts =
        earlier(arrears->derivation.starts, vv_grain_floor(search->table, news->starts));
    if (horizon->pruned_by != 0) {
        arrears->fixed_to =
            MAX(arrears->fixed_to, vv_grain_floor(search->table, horizon->pruned_to));
    }
    arrears->timed = news->timed_loads > 0 ? news->table : arrears->timed;
    arrears->most_rows = MAX(arrears->most_rows, news->last_row_id);
    arrears->has_erasures |= news->erasures > 0;
    arrears->erased_from = earlier(arrears->erased_from, news->erased_from);
    arrears->is_undated |= news->erasures > 0 && news->rewrites > 0;
}

static void append_term(GString *terms, guint place, const VvTable *input, const VvColumn *column) {
    if (column != NULL && column->stored != NULL) {
        g_string_append_printf(terms, " %u:%s:%d", place, vv_type_text(column->type).text,
                               column->type.kind == VARVE_JSON && input->shows_json);
    }
}

/* A NATURAL join compares columns that it does not name. */
static void append_terms(GString *terms, guint place, const VvTable *input, const GPtrArray *words,
                         guint index) {
    const GPtrArray *parts = ((const VvWord *)words->pdata[index])->parts;
    if (parts->len > 0) {
        append_term(terms, place, input, vv_table_column(input, parts->pdata[parts->len - 1]));
    }
    for (guint i = 0; vv_word_is(words, index, "NATURAL") && i < input->columns->len; i++) {
        append_term(terms, place, input, input->columns->pdata[i]);
    }
}

/* A column that the query names may come later than the name, which meant something else until
 * then. One that only a star takes shows in the result's own columns. */
static void digest_terms(const VvTable *table, const GPtrArray *inputs, VvDerivation *derivation) {
    g_autoptr(GPtrArray) words = vv_sql_words(table->derived);
    g_autoptr(GString) terms = g_string_new(table->by_day ? table->settings.time_zone : "instant");
    for (guint i = 0; i < words->len; i++) {
        for (guint j = 0; j < inputs->len; j++) {
            append_terms(terms, j, inputs->pdata[j], words, i);
        }
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, terms->str, -1);
    g_strlcpy(derivation->terms, digest, sizeof derivation->terms);
}

static void add_edge(const Search *search, VvEdge added) {
    if (added.at != VV_NO_TIME) {
        added.at = added.is_delivered ? added.at : vv_grain_floor(search->table, added.at);
        g_array_append_val(search->edges, added);
    }
}

/* The query gives a time and a number, by time. Row times may be millions, so each day has one
 * edge. */
static VvOk note_changes(const Search *search, const VvTable *input, VvStatement query) {
    g_autoptr(VvScope) scope = vv_table_scope(search->sql.engine, input);
    const VvSql sql = {search->sql.engine, scope, search->sql.error};
    g_autoptr(VarveRows) rows = vv_sql_stream(&sql, query);
    for (VvTime next = VV_NO_TIME; vv_rows_next(rows, sql.error);) {
        const VvTime at = vv_rows_time(rows, 0);
        if (at >= next) {
            add_edge(search, (VvEdge){.at = at, .is_change = true});
            next = vv_grain_next(search->table, at);
        }
        g_array_index(search->edges, VvEdge, search->edges->len - 1).differing +=
            vv_rows_int(rows, 1);
    }
    return vv_rows_ok(rows);
}

/* Whether it no longer answers as it was known, or its hashes no longer tell what differs. */
static bool is_rewritten(const Search *search, const News *news) {
    return MAX(news->last_overwrite, news->table->horizon.known_from) > search->last.known ||
           vv_table_is_hashed_anew(news->table, search->last.known, news->last_load);
}

static VvOk note_input(const Search *search, const News *news) {
    if (search->last.known == 0 || is_rewritten(search, news)) {
        add_edge(search, (VvEdge){.at = news->started, .differing = 1});
        return note_changes(search, news->table, SQL(arrears, boundaries));
    }
    return news->last_load <= search->last.known ||
           note_changes(search, news->table,
                        SQL(arrears, differences, VV_INT("known", search->last.known)));
}

/* An aggregate has a row even over empty inputs, but only from their first delivery on. */
static void note_start(const Search *search) {
    const VvTime was = search->last.starts;
    const VvTime is = search->arrears->derivation.starts;
    if (search->last.known == 0) {
        add_edge(search, (VvEdge){.at = VV_FIRST_TIME, .differing = 1});
        add_edge(search, (VvEdge){.at = is, .is_change = true});
    } else if (was != is) {
        const VvTime first = earlier(was, is);
        add_edge(search, (VvEdge){.at = first, .differing = 1, .is_change = true});
        add_edge(search,
                 (VvEdge){.at = first == was ? is : was, .differing = -1, .is_change = true});
    }
}

/* A derived input may now change at times at which it did not, and its erasure has made that look
 * as if it had always been known. */
static VvOk note_erasure(const Search *search, const News *news) {
    add_edge(search, (VvEdge){.at = news->erased_from, .differing = 1});
    return news->erased_from == VV_NO_TIME || news->table->derived == NULL ||
           note_changes(search, news->table, SQL(arrears, boundaries));
}

static VvOk note_news(const Search *search, VvNews wanted) {
    bool keeps_knowledge = wanted == VV_ONLY_ERASURES && search->last.known != 0;
    for (guint i = 0; i < search->news->len; i++) {
        const News *news = &g_array_index(search->news, News, i);
        keeps_knowledge &= !is_rewritten(search, news);
        if (!note_erasure(search, news)) {
            return false;
        }
    }
    if (keeps_knowledge) {
        search->arrears->derivation = search->last;
        return true;
    }
    note_start(search);
    for (guint i = 0; i < search->news->len; i++) {
        if (!note_input(search, &g_array_index(search->news, News, i))) {
            return false;
        }
    }
    return true;
}

static VvOk note_deliveries(const Search *search) {
    if (search->edges->len == 0) {
        return true;
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(
        &search->sql, SQL(arrears, delivered, VV_TEXT("table_name", search->table->name)));
    while (vv_rows_next(rows, search->sql.error)) {
        add_edge(search, (VvEdge){.at = vv_rows_time(rows, 0), .is_delivered = true});
    }
    return vv_rows_ok(rows);
}

static VvOk read_logs(Search *search, const GPtrArray *inputs) {
    VvDerivation *next = &search->arrears->derivation;
    if (!read_last(&search->sql, search->table->name, &search->last, &search->derived_by,
                   &next->known)) {
        return false;
    }
    digest_terms(search->table, inputs, next);
    search->last.known = g_str_equal(next->terms, search->last.terms) ? search->last.known : 0;
    for (guint i = 0; i < inputs->len; i++) {
        News news = {.table = inputs->pdata[i]};
        if (!read_news(search, &news)) {
            return false;
        }
        sum_up(search, &news);
        g_array_append_val(search->news, news);
    }
    return true;
}

VvArrears *vv_arrears_find(VvEngine *engine, const VvTable *table, const GPtrArray *inputs,
                           VvNews news, VarveError *error) {
    g_autoptr(VvArrears) arrears = g_new(VvArrears, 1);
    *arrears = (VvArrears){.derivation.starts = VV_NO_TIME,
                           .fixed_to = table->horizon.pruned_by != 0
                                           ? vv_grain_next(table, table->horizon.pruned_to)
                                           : VV_NO_TIME,
                           .erased_from = VV_NO_TIME};
    g_autoptr(GArray) all_news = g_array_new(FALSE, FALSE, sizeof(News));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(VvEdge));
    Search search = {.sql = {engine, NULL, error},
                     .table = table,
                     .news = all_news,
                     .edges = edges,
                     .arrears = arrears};
    if (!read_logs(&search, inputs) || !note_news(&search, news) || !note_deliveries(&search)) {
        return NULL;
    }
    arrears->times = vv_edges_choose_times(edges, arrears->fixed_to);
    return g_steal_pointer(&arrears);
}

VvOk vv_arrears_supersede(VvEngine *engine, const VvTable *table, const VvArrears *arrears,
                          VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    for (guint i = 0; i < arrears->times->len; i++) {
        vv_scope_time(vv_scope_item(scope, "times"), "at",
                      g_array_index(arrears->times, VvTime, i));
    }
    return vv_sql_run(&(VvSql){engine, scope, error},
                      SQL(arrears, supersede, VV_TEXT("table_name", table->name)));
}

void vv_arrears_free(VvArrears *arrears) {
    if (arrears != NULL) {
        g_clear_pointer(&arrears->times, g_array_unref);
        g_free(arrears);
    }
}
