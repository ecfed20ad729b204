/* The size from which one design is cheaper than another. */
#include "run/scenario/search.h"

#include "base/sort.h"

typedef struct design_pair {
    design *designs[2];
    size_t label;
} design_pair;

/* Negative if the first design is cheaper, and positive if the second is. Any cost is cheaper than
 * a failure. It is 0 if they are equal, and if one of them has no cost. */
static int compare_trials(const size_trial *const trials[2], size_t label) {
    bool fails[2] = {trials[0]->failures[label], trials[1]->failures[label]};
    if (fails[0] || fails[1])
        return COMPARE(fails[0], fails[1]);
    if (!(trials[0]->measured & trials[1]->measured & label_bit(label)))
        return 0;
    return COMPARE(trials[0]->net[label], trials[1]->net[label]);
}

static bool compare_at(const design_pair *pair, uint64_t size, bool *is_known, int *order,
                       mg_error *error) {
    const size_trial *trials[2] = {0};
    if (!search_try(pair->designs[0], size, pair->label, &trials[0], error) ||
        (trials[0] && !search_try(pair->designs[1], size, pair->label, &trials[1], error)))
        return false;
    *is_known = trials[0] && trials[1];
    *order = *is_known ? compare_trials(trials, pair->label) : 0;
    return true;
}

/* The design that is cheaper at the largest size is followed down the listed sizes, to the first at
 * which it is not. The crossing is then sought between those two. */
static bool find_crossing(const design_pair *pair, const plan_size *listed, json_t *list,
                          mg_error *error) {
    int winner = 0;
    uint64_t above = 0;
    uint64_t below = 0;
    bool crosses = false;
    bool is_known = true;
    int order;
    for (size_t i = listed->count; i-- > 0 && !crosses;) {
        if (!compare_at(pair, listed->values[i], &is_known, &order, error))
            return false;
        winner = winner ? winner : order;
        crosses = is_known && order != winner;
        if (is_known)
            *(crosses ? &below : &above) = listed->values[i];
    }
    if (!winner)
        return true;
    for (is_known = true; crosses && is_known && above - below > 1;) {
        uint64_t middle = below + (above - below) / 2;
        if (!compare_at(pair, middle, &is_known, &order, error))
            return false;
        if (is_known)
            *(order == winner ? &above : &below) = middle;
    }
    const plan_step *step = pair->designs[0]->plan->measures[pair->label];
    json_t *out = json_with(json_object(), "label", json_text(label_of(step)));
    out = json_with(out, "cheaper", json_text(pair->designs[winner > 0]->name));
    out = json_with(out, "than", json_text(pair->designs[winner < 0]->name));
    out = json_with(out, "size", json_amount(above));
    out = json_with(out, "verified", json_boolean(is_known));
    out = json_with(out, "at_every_size", json_boolean(!crosses));
    return json_array_append_new(list, out) == 0 || error_memory(error);
}

json_t *crossings_find(design *designs, size_t count, mg_error *error) {
    const mg_scenario *plan = designs->plan;
    const plan_size only = {.count = 1};
    const plan_size *listed = plan->size_count ? &plan->sizes[designs->variable] : &only;
    json_t *list = json_array();
    bool ok = list || error_memory(error);
    for (size_t label = 0; label < plan->measure_count; label++) {
        for (size_t first = 0; first < count; first++) {
            for (size_t second = first + 1; ok && second < count; second++)
                ok = find_crossing(&(design_pair){{&designs[first], &designs[second]}, label},
                                   listed, list, error);
        }
    }
    if (ok)
        return list;
    json_decref(list);
    return NULL;
}
