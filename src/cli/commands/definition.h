/* What the commands' definitions share. */
#ifndef VV_CLI_COMMANDS_DEFINITION_H
#define VV_CLI_COMMANDS_DEFINITION_H

#include "cli/commands/commands.h"

enum { ANY_NUMBER = G_MAXINT };

extern const Command load_command, show_command, history_command, changes_command, log_command,
    undo_command, erase_command, verify_command, import_command, query_command, model_command,
    apply_command, init_command, snapshot_command, objects_command, sql_command, tables_command,
    contracts_command, errors_command, serve_command, sync_command, status_command, copy_command,
    drop_command, rename_command, rebuild_command, prune_command, maintain_command, syncs_command,
    times_command, lineage_command;

/* clang-format off */
#define DRY_RUN_FLAG {VV_OPT_DRY_RUN, NULL, "Report what would happen and write nothing."}
#define YES_FLAG \
    {VV_OPT_YES, NULL, "Go ahead. Without it, the command only tells what is at stake."}
#define KNOWN_AT_FLAG \
    {VV_OPT_KNOWN_AT, "LOAD|TIME", "Answer as the warehouse did after that load, or at that time."}
#define NULL_AS_FLAG \
    {VV_OPT_NULL_AS, "WORD", \
     "What stands for NULL in the key. With it, '' is empty text. Default: '' is NULL."}

/* The columns of the log that say nothing of a repair. */
#define NO_PART_IN_REPAIRS \
    "user", "digest", "entity", "delivery", "contract", "added", "changed", "removed", \
    "duplicates", "suppressed", "undone_by"

/* For a command that can print a part of its rows. */
#define PAGE_FLAGS \
    {VV_OPT_SEARCH, "TEXT", "Only the rows with this text in some column, in any case."}, \
    {VV_OPT_MATCH, "COLUMN=VALUE,...", "Only the rows with exactly these values. Times are UTC."}, \
    {VV_OPT_SORT, "COLUMN", "Sort by this column first. NULL comes last."}, \
    {VV_OPT_DESCENDING, NULL, "Sort from high to low."}, \
    {VV_OPT_LIMIT, "N", "At most this many rows."}, \
    {VV_OPT_OFFSET, "N", "Leave out this many rows first."}, \
    {VV_OPT_COUNT, NULL, "Print only the number of rows that --search and --match find, or of all."}

/* For a command that reads files. */
#define READER_FLAGS \
    {VV_OPT_ENCODING, "NAME", \
     "The encoding of a text file, as iconv names it. Default: detected."}, \
    {VV_OPT_SHEET, "NAME", "The sheet of a workbook, by name or number."}, \
    {VV_OPT_SEPARATOR, "CHARACTER", \
     "The character between fields, `tab`, or `none` for one column. Default: detected."}, \
    {VV_OPT_QUOTE, "CHARACTER", "The character around quoted fields, or `none`. Default: \"."}, \
    {VV_OPT_SKIP_ROWS, "N", \
     "The number of lines above the header. Default: titles are detected."}, \
    {VV_OPT_ESCAPE, "CHARACTER", \
     "The character before a quote inside a quoted field. Default: the quote is doubled."}, \
    {VV_OPT_HEADER, "N", "The number of header rows. With 0, give --names. Default: 1."}, \
    {VV_OPT_NAMES, "NAME,...", "The columns' names by position, in place of the header's."}, \
    {VV_OPT_WIDTHS, "N,...", "The characters in each column of a fixed-width file."}, \
    {VV_OPT_SKIP_FOOTER, "N", "The number of last lines, blank ones aside, that are not data."}, \
    {VV_OPT_TRAILER, "PATTERN", \
     "A regular expression that the last line must match. That line is not data, and the first " \
     "group, if any, is the number of rows."}, \
    {VV_OPT_NULLS, "TEXT,...", "Texts that mean NULL."}, \
    {VV_OPT_TRIM, NULL, "Drop the spaces around each cell."}, \
    {VV_OPT_ROWS, "PATH", \
     "The dotted path to the rows of a JSON document, or `.` for the document itself."}, \
    {VV_OPT_MEMBER, "PATTERN", "The files to take from an archive. Default: all."}, \
    {VV_OPT_FINER_TIMES, "RULE", \
     "Whether a time with digits below the microsecond is bad (the default) or is cut."}
/* clang-format on */

#endif
