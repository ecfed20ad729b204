#include "run/scenario/parts.h"

#include "base/sort.h"
#include "base/table.h"
#include "run/scenario/fit.h"

enum {
    /* About the internal gas of a slot and of a byte. They only weigh slots against code. */
    SLOT_WEIGHT = 2000000,
    BYTE_WEIGHT = 1000,
    PRICE_SCALE = 1024,
    /* A rise of less than this part of the whole, which fits no formula, is taken for a step. */
    SLIGHT_SHARE = 50,
    LISTED_PARTS = 8,
    CLASS_COUNT = MG_GROWTH_QUADRATIC + 1,
};

/* An instruction or native as reached from one place in the user's code, or one use of a kind of
 * slot. Each array has a figure for each size. */
typedef struct cost_part {
    const char *slot; /* NULL for code */
    const char *use;
    bool is_bytes;
    code_place where;
    uint64_t *gas;
    uint64_t *amount;      /* how often code ran, how many slots there were, or their bytes */
    mg_growth_class exact; /* that of a formula which gives `gas` */
    /* The lowest exact class of code that runs at least as often, as a loop does for a branch in
     * it; or unknown. */
    mg_growth_class ceiling;
    UT_hash_handle hh;
} cost_part;

/* --- Taking a log apart --- */

typedef struct log_splitter {
    cost_parts *all;
    size_t most_sizes;
    const mg_gaslog *log;
    buffer key;
    mg_error *error;
} log_splitter;

/* The part with the key that has just been written. */
static cost_part *part_for_key(log_splitter *in, mg_log_site site) {
    arena *pool = &in->all->pool;
    cost_part *part;
    if (!buffer_check(&in->key, in->error))
        return NULL;
    HASH_FIND(hh, in->all->parts, in->key.data, in->key.size, part);
    if (part)
        return part;
    const void *key = arena_copy(pool, in->key.data, in->key.size);
    part = arena_new(pool, cost_part, 1);
    if (key && part && (part->gas = arena_new(pool, uint64_t, 2 * in->most_sizes)) &&
        place_of_site(in->log, site, pool, &part->where, NULL)) {
        part->amount = part->gas + in->most_sizes;
        HASH_ADD_KEYPTR(hh, in->all->parts, key, in->key.size, part);
        if (TABLE_ADDED(part))
            return part;
    }
    (void)error_memory(in->error);
    return NULL;
}

static cost_part *code_part(log_splitter *in, mg_log_site site) {
    const mg_log_site both[] = {own_site(in->log, site), site};
    buffer_clear(&in->key);
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        const mg_log_function *function =
            &in->log->functions[in->log->paths[both[i].path].function];
        /* An object's address may differ from size to size, so the key leaves it out. */
        const char *name = strchr(function->name, ':');
        buffer_format(&in->key, "%s@%u ", name ? name : function->name, both[i].offset);
    }
    return part_for_key(in, site);
}

static bool add_code(log_splitter *in, mg_log_site site, uint64_t gas, uint64_t count) {
    cost_part *part = code_part(in, site);
    if (part) {
        part->gas[in->all->size_count] += gas;
        part->amount[in->all->size_count] += count;
    }
    return part != NULL;
}

static bool add_path(log_splitter *in, uint32_t index) {
    const mg_log_path *path = &in->log->paths[index];
    if (in->log->functions[path->function].is_native)
        return add_code(in, (mg_log_site){index, 0}, path->native_cost.units, path->calls);
    for (size_t i = 0; i < path->instruction_count; i++) {
        const mg_log_instruction *one = &path->instructions[i];
        if (!add_code(in, (mg_log_site){index, one->offset}, one->cost.units + one->type_cost.units,
                      one->count ? one->count : path->calls))
            return false;
    }
    return true;
}

/* A table's native bills the pages that it reads as its own execution. They move to the slot. */
static bool take_pages_from_native(log_splitter *in, const mg_log_charge *load) {
    if (load->slot_kind != MG_SLOT_TABLE_ITEM || load->site.path == MG_NONE)
        return true;
    cost_part *native = code_part(in, (mg_log_site){load->site.path, 0});
    if (!native)
        return false;
    uint64_t per_byte = 0;
    mg_gaslog_parameter(in->log, "table.common.load.per_byte", &per_byte);
    uint64_t *gas = &native->gas[in->all->size_count];
    *gas = excess(*gas, divide_up(load->size, PAGE_SIZE_BYTES) * PAGE_SIZE_BYTES * per_byte);
    return true;
}

/* A slot has two parts, since their number may climb in steps while their bytes rise evenly. */
static bool add_slot(log_splitter *in, const mg_log_charge *charge, bool is_bytes) {
    static const char *const USES[] = {
        [MG_CHARGE_DEPENDENCY] = "loaded", [MG_CHARGE_LOAD] = "read",
        [MG_CHARGE_TRANSACTION] = "sent",  [MG_CHARGE_EVENT] = "emitted",
        [MG_CHARGE_WRITE] = "written",
    };
    const char *name = *charge->owner ? charge->owner : charge->name;
    const char *without_address = strchr(name, ':');
    buffer_clear(&in->key);
    buffer_format(&in->key, "%d %s %s", is_bytes, USES[charge->kind],
                  without_address ? without_address : name);
    cost_part *part = part_for_key(in, charge->site);
    if (!part)
        return false;
    part->use = USES[charge->kind];
    part->is_bytes = is_bytes;
    part->amount[in->all->size_count] += is_bytes ? charge->size : 1;
    part->gas[in->all->size_count] += is_bytes ? charge->size * BYTE_WEIGHT : SLOT_WEIGHT;
    return part->slot || (part->slot = arena_string(&in->all->pool, name)) ||
           error_memory(in->error);
}

/* The intrinsic charge follows the transaction's bytes, which have a charge of their own. */
static bool add_charge(log_splitter *in, const mg_log_charge *charge) {
    return charge->kind == MG_CHARGE_INTRINSIC ||
           (add_slot(in, charge, true) && add_slot(in, charge, false) &&
            (charge->kind != MG_CHARGE_LOAD || take_pages_from_native(in, charge)));
}

bool parts_add(cost_parts *all, uint64_t size, size_t most_sizes, const mg_gaslog *log,
               mg_error *error) {
    log_splitter in = {all, most_sizes, log, {0}, error};
    bool ok = true;
    for (uint32_t i = 0; ok && i < log->path_count; i++)
        ok = add_path(&in, i);
    for (size_t i = 0; ok && i < log->charge_count; i++)
        ok = add_charge(&in, &log->charges[i]);
    all->sizes[all->size_count++] = size;
    buffer_free(&in.key);
    return ok;
}

void parts_free(cost_parts *all) {
    HASH_CLEAR(hh, all->parts);
    arena_free(&all->pool);
}

/* --- Classes --- */

static size_series series_of(const cost_parts *all, const uint64_t *values) {
    return (size_series){all->sizes, values, all->size_count};
}

/* The gas for each of `runs`, in fine units. */
static void divide_gas(const cost_parts *all, const cost_part *part, const uint64_t *runs,
                       uint64_t *prices) {
    for (size_t i = 0; i < all->size_count; i++)
        prices[i] = divide_up(part->gas[i] * PRICE_SCALE, runs[i]);
}

/* Whether its gas for each of `runs` is never a quarter more than at the first size. */
static bool stays_level(const cost_parts *all, const cost_part *part, const uint64_t *runs) {
    uint64_t prices[MG_SCENARIO_MAX_SIZES];
    uint64_t first = 0;
    divide_gas(all, part, runs, prices);
    for (size_t i = 0; i < all->size_count; i++) {
        first = first ? first : prices[i];
        if (prices[i] > first + first / 4)
            return false;
    }
    return true;
}

/* How often a part runs tells what its gas alone does not: that it is in a binary search, or that
 * it runs n times at a price which rises with n. */
static mg_growth_class exact_class(const cost_parts *all, const cost_part *part) {
    if (!part->is_bytes && fit_counts_halvings(series_of(all, part->amount)) &&
        stays_level(all, part, part->amount))
        return MG_GROWTH_LOGARITHMIC;
    mg_growth_class exact = fit_exact(series_of(all, part->gas));
    if (exact || part->slot || fit_exact(series_of(all, part->amount)) != MG_GROWTH_LINEAR)
        return exact;
    uint64_t prices[MG_SCENARIO_MAX_SIZES];
    divide_gas(all, part, part->amount, prices);
    mg_growth_class price = fit_exact(series_of(all, prices));
    return price == MG_GROWTH_LINEAR        ? MG_GROWTH_QUADRATIC
           : price == MG_GROWTH_LOGARITHMIC ? MG_GROWTH_N_LOG_N
                                            : MG_GROWTH_UNKNOWN;
}

/* Whether a loop of that many rounds carries the part along: it runs hardly more often, at a level
 * price. Code that runs now and then, such as that which opens a container's next bucket, may be
 * level for each round instead. */
static bool is_carried_by(const cost_parts *all, const cost_part *part, const uint64_t *rounds) {
    for (size_t i = 0; i < all->size_count; i++) {
        if (part->is_bytes || part->amount[i] > rounds[i] + rounds[i] / 8 + 1)
            return false;
    }
    return stays_level(all, part, part->amount) ||
           (!fit_exact(series_of(all, part->amount)) && stays_level(all, part, rounds));
}

static void fit_each_part(cost_parts *all) {
    uint64_t most[CLASS_COUNT][MG_SCENARIO_MAX_SIZES] = {0};
    for (cost_part *part = all->parts; part; part = part->hh.next) {
        part->exact = exact_class(all, part);
        for (size_t i = 0; !part->is_bytes && i < all->size_count; i++)
            most[part->exact][i] = larger(most[part->exact][i], part->amount[i]);
    }
    for (cost_part *part = all->parts; part; part = part->hh.next) {
        for (int bound = MG_GROWTH_QUADRATIC; !part->exact && bound > MG_GROWTH_CONSTANT; bound--) {
            if (is_carried_by(all, part, most[bound]))
                part->ceiling = (mg_growth_class)bound;
        }
    }
}

static mg_growth_class worse(mg_growth_class a, mg_growth_class b) {
    return a > b ? a : b;
}

/* The class of the parts from `first` up to `end`: the worst of those that fit a formula, unless
 * the others together grow faster. */
static mg_growth_class class_of(const cost_parts *all, const cost_part *first,
                                const cost_part *end) {
    const size_t last = all->size_count - 1;
    mg_growth_class exact = MG_GROWTH_CONSTANT;
    uint64_t exact_rise = 0;
    for (const cost_part *part = first; part != end; part = part->hh.next) {
        exact = worse(exact, part->exact);
        exact_rise += part->exact ? excess(part->gas[last], part->gas[0]) : 0;
    }

    uint64_t rest[MG_SCENARIO_MAX_SIZES] = {0};
    mg_growth_class ceiling = exact;
    for (const cost_part *part = first; part != end; part = part->hh.next) {
        if (part->exact || (part->ceiling && part->ceiling <= exact))
            continue;
        ceiling = worse(ceiling, part->ceiling ? part->ceiling : MG_GROWTH_QUADRATIC);
        for (size_t i = 0; i < all->size_count; i++)
            rest[i] += part->gas[i];
    }
    size_series others = series_of(all, rest);
    if (fit_is_within(others, exact))
        return exact;
    mg_growth_class fitted = fit_exact(others);
    bool is_slight = !fitted && excess(rest[last], rest[0]) < exact_rise / SLIGHT_SHARE;
    fitted = fitted ? fitted : fit_loose(others);
    if (is_slight && exact >= MG_GROWTH_LINEAR && fitted != MG_GROWTH_QUADRATIC)
        return exact;
    return fitted ? worse(exact, fitted < ceiling ? fitted : ceiling) : MG_GROWTH_UNKNOWN;
}

/* Puts the parts of one source line side by side. The same for one use of a slot. */
static int compare_lines(const cost_part *a, const cost_part *b) {
    if (a->slot || b->slot)
        return a->slot && b->slot
                   ? (a->use == b->use ? strcmp(a->slot, b->slot) : strcmp(a->use, b->use))
               : a->slot ? 1
                         : -1;
    int order = strcmp(a->where.function, b->where.function);
    return order ? order : COMPARE(a->where.line, b->where.line);
}

mg_growth_class parts_classify(cost_parts *all) {
    if (!fit_is_possible(series_of(all, NULL)))
        return MG_GROWTH_UNKNOWN;
    HASH_SORT(all->parts, compare_lines);
    fit_each_part(all);
    return class_of(all, all->parts, NULL);
}

/* --- The parts that grow most --- */

typedef struct growing_group {
    const cost_part *part; /* its first */
    mg_growth_class growth_class;
    uint64_t first, last;
    uint64_t growth; /* in gas */
} growing_group;

/* The worst class comes first, since it will cost most in the end. */
static void rank(growing_group top[LISTED_PARTS], growing_group group) {
    for (size_t i = 0; i < LISTED_PARTS && group.part; i++) {
        int order = COMPARE(group.growth_class, top[i].growth_class);
        if (top[i].part && (order < 0 || (order == 0 && group.growth <= top[i].growth)))
            continue;
        growing_group displaced = top[i];
        top[i] = group;
        group = displaced;
    }
}

static json_t *describe_groups(const growing_group top[LISTED_PARTS]) {
    json_t *list = json_array();
    for (const growing_group *group = top; group < top + LISTED_PARTS && group->part; group++) {
        const cost_part *part = group->part;
        json_t *out = json_with(json_object(), part->slot ? "name" : "function",
                                json_text(part->slot ? part->slot : part->where.function));
        out = json_with(out, part->slot ? "use" : "text",
                        json_text(part->slot ? part->use : part->where.text));
        out = json_with(out, "place", json_text(part->where.place));
        out = json_with(out, "line", json_amount(part->where.line));
        out = json_with(out, "class", json_text(mg_growth_class_name(group->growth_class)));
        out = json_with(out, "first", json_amount(group->first));
        list = json_append(list, json_with(out, "last", json_amount(group->last)));
    }
    return list;
}

json_t *parts_describe(const cost_parts *all, json_t *out) {
    growing_group lines[LISTED_PARTS] = {0};
    growing_group slots[LISTED_PARTS] = {0};
    size_t last = all->size_count - 1;
    /* In a step that is constant, a part that is larger at the last size merely wanders. */
    bool is_fitted = fit_is_possible(series_of(all, NULL)) &&
                     class_of(all, all->parts, NULL) != MG_GROWTH_CONSTANT;
    for (const cost_part *part = all->parts, *end; part && is_fitted; part = end) {
        growing_group group = {.part = part};
        uint64_t gas[2] = {0};
        for (end = part; end && compare_lines(part, end) == 0; end = end->hh.next) {
            if (!end->slot || end->is_bytes) {
                group.first += (end->is_bytes ? end->amount : end->gas)[0];
                group.last += (end->is_bytes ? end->amount : end->gas)[last];
            }
            gas[0] += end->gas[0];
            gas[1] += end->gas[last];
        }
        group.growth = excess(gas[1], gas[0]);
        group.growth_class = class_of(all, part, end);
        if (group.growth > 0 && group.growth_class != MG_GROWTH_CONSTANT)
            rank(part->slot ? slots : lines, group);
    }
    return json_with(json_with(out, "lines", describe_groups(lines)), "slots",
                     describe_groups(slots));
}
