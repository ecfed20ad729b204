/* The tables of a report, the same in a terminal, in Markdown and on the page. */
#ifndef MOVEGAS_RENDER_CORE_TABLES_H
#define MOVEGAS_RENDER_CORE_TABLES_H

#include "render/core/bill.h"
#include "render/core/grid.h"

typedef enum field {
    FIELD_END,
    FIELD_KIND,
    FIELD_NAME,
    FIELD_CODE, /* a name among those of code: a dependency is marked as one */
    FIELD_PLACE,
    FIELD_SOURCE,
    FIELD_COUNT,
    FIELD_CALLS,
    FIELD_SIZE,
    FIELD_GAS,
    FIELD_SELF_GAS,
    FIELD_TOTAL_GAS,
    FIELD_FEE,
    FIELD_REFUND,
    FIELD_OCTAS,
    FIELD_SELF_OCTAS,
    FIELD_TOTAL_OCTAS,
    FIELD_APT,
    FIELD_FIAT,
    FIELD_SHARE,     /* of the bill */
    FIELD_GAS_SHARE, /* of execution and IO */
} field;

typedef struct table_kind {
    const char *name; /* as `top --by` spells it */
    const char *key;  /* in JSON, and as the page's anchor */
    const char *title;
    mg_grouping grouping;
    field fields[COLUMN_LIMIT];
} table_kind;

enum {
    TABLE_KIND_COUNT = 13
};

extern const table_kind TABLE_KINDS[TABLE_KIND_COUNT];

/* The grouping must be that of one of them. */
const table_kind *table_kind_of(mg_grouping grouping);

/* Never NULL: after a failure it has no rows. */
const mg_table *table_rows(view *v, const table_kind *kind, bool by_total);
/* The first `limit` rows. Shares are of the rows' own costs, or `by_total` of their totals. */
grid table_grid(view *v, const field *fields, const mg_table *table, bool by_total, size_t limit);
grid top_grid(view *v, const table_kind *kind, bool by_total, size_t limit);
/* Only the rows with a storage fee or a refund, and only those figures. */
grid storage_grid(view *v, const table_kind *kind, bool by_total, size_t limit);

/* What first reads paid for, in reads.c. These are NULL or empty if the log does not tell. */
#define READS_TITLE "Reads explained"
const mg_reads *explained_reads(view *v);
grid reads_grid(view *v);
const char *reads_note(view *v);

grid categories_grid(view *v);
grid headroom_grid(view *v);
grid schedule_grid(view *v);
/* Names and values: what ran, and on what. */
grid facts_grid(view *v);
/* Likewise: the figures of the chain's fee statement. */
grid statement_grid(view *v);

/* The line of a listing that a row stands for. */
source_link link_of_row(const view *v, const mg_row *row);

#endif
