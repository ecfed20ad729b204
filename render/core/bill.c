#include "render/core/bill.h"

#include <movegas/outcome.h>

#define REMEDY_WIDTH 2000

int128 net_charge(const mg_gaslog *log) {
    return (int128)log->octas_charged - log->total.amount[MG_CATEGORY_STORAGE_REFUND];
}

int128 unpaid_of(const mg_gaslog *log) {
    int128 unpaid = money_millionths(log->total.net) - octas_millionths(net_charge(log));
    return log->failures > 0 && unpaid > 0 ? unpaid : 0;
}

const char *unpaid_note(view *v) {
    const mg_gaslog *log = v->log;
    if (unpaid_of(log) == 0)
        return "";
    return view_format(v,
                       "Paid %s octas, of the %s that %s needed. The chain takes no more than a "
                       "transaction's maximum gas. The costs listed here are what was needed.",
                       figure_count(net_charge(log)).text,
                       figure_octas(money_millionths(log->total.net)).text,
                       log->is_merged ? "these transactions" : "it");
}

const char *remedy_note(view *v) {
    for (size_t i = 0; i < v->log->attachment_count; i++) {
        const mg_attachment *one = &v->log->attachments[i];
        if (strcmp(one->name, MG_REMEDY_ATTACHMENT) == 0 && one->data.size > 0)
            return view_escape(v,
                               view_format(v, "%.*s", (int)smaller(one->data.size, REMEDY_WIDTH),
                                           (const char *)one->data.data),
                               ESCAPE_PLAIN);
    }
    return "";
}

const char *const *limit_warnings(view *v) {
    static const char *const NONE[] = {NULL};
    if (!v->log->is_merged && v->log->failure_status == MG_STATUS_OUT_OF_GAS)
        return NONE; /* the failure has said it */
    char **found = mg_limit_warnings(v->log->headroom, v->log->headroom_count, view_error(v));
    const char **kept = view_new(v, const char *, v->log->headroom_count + 1);
    for (size_t i = 0; found && kept && found[i]; i++)
        kept[i] = view_escape(v, found[i], ESCAPE_PLAIN);
    mg_free((void *)found);
    return kept ? kept : NONE;
}
