#include "profiler/query/names.h"

#include <stdlib.h>

enum {
    FEWEST_DIGITS = 4,
    SMALL_ADDRESS_DIGITS = 8, /* one with no more than these, less leading zeros, is shown whole */
    DEEPEST_FOLD = 20,
};

typedef struct known_address {
    const char *text; /* first, to sort by */
    const char *spelling;
    const char *label;
    bool is_settled; /* its spelling has been chosen */
} known_address;

typedef struct known_module {
    char address[MG_ADDRESS_TEXT_SIZE];
    bool is_ambiguous;
} known_module;

static bool is_in_word(char letter) {
    return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
           letter == '_' || letter == '$';
}

static size_t word_size(const char *text) {
    size_t size = 0;
    while (is_in_word(text[size]))
        size++;
    return size;
}

mg_bytes next_address(const char *text) {
    for (const char *at = text; (at = strstr(at, "0x")); at += 2) {
        size_t size = at > text && is_in_word(at[-1]) ? 0 : 2 + strspn(at + 2, "0123456789abcdef");
        if ((size == 3 || size == LONG_ADDRESS_SIZE) && !is_in_word(at[size]))
            return (mg_bytes){(const uint8_t *)at, size};
    }
    return (mg_bytes){(const uint8_t *)text + strlen(text), 0};
}

mg_bytes module_after(mg_bytes address) {
    const char *after = (const char *)address.data + address.size;
    if (strncmp(after, "::", 2) != 0 || after[2] == '0')
        return text_bytes("");
    return (mg_bytes){(const uint8_t *)after + 2, word_size(after + 2)};
}

/* --- Learning the log's addresses --- */

static void *item_for(name_book *book, keyed_list *list, mg_bytes key, size_t size, bool *is_new) {
    buffer_add(&list->keys.key, key.data, key.size);
    void *item = keyed_item(list, size, is_new);
    book->failed |= !item;
    return item;
}

static void *item_of(const keyed_list *list, mg_bytes key, size_t size) {
    uint32_t index = dictionary_find(&list->keys, key);
    return index == MG_NONE ? NULL : (uint8_t *)list->items + index * size;
}

static void learn_address(name_book *book, mg_bytes address) {
    bool is_new;
    known_address *known = item_for(book, &book->addresses, address, sizeof *known, &is_new);
    if (known && is_new) {
        known->text = arena_text(&book->pool, address.data, address.size);
        book->failed |= !known->text;
    }
    mg_bytes name = module_after(address);
    known_module *module =
        name.size ? item_for(book, &book->modules, name, sizeof *module, &is_new) : NULL;
    if (module && is_new)
        memcpy(module->address, address.data, address.size);
    else if (module && !bytes_equal(text_bytes(module->address), address))
        module->is_ambiguous = true;
}

static void learn(name_book *book, const char *text) {
    for (mg_bytes at = next_address(text); at.size;
         at = next_address((const char *)at.data + at.size))
        learn_address(book, at);
}

static void learn_log(name_book *book, const mg_gaslog *log) {
    learn(book, log->sender);
    learn(book, log->function);
    learn(book, log->vm_status);
    for (size_t i = 0; i < log->assumption_count; i++)
        learn(book, log->assumptions[i]);
    for (size_t i = 0; i < log->function_count; i++)
        learn(book, log->functions[i].name);
    for (size_t i = 0; i < log->path_count; i++)
        learn(book, log->paths[i].type_arguments);
    for (size_t i = 0; i < log->charge_count; i++) {
        const mg_log_charge *charge = &log->charges[i];
        buffer_clear(&book->draft);
        charge_write_name(&book->draft, charge);
        buffer_format(&book->draft, " %s %s %s", charge->name, charge->address, charge->key_type);
        learn(book, buffer_string(&book->draft));
        book->failed |= book->draft.failed;
    }
}

static void learn_details(name_book *book, const mg_gaslog *log) {
    for (size_t i = 0; i < log->detail_count; i++) {
        const log_detail *detail = &log->details[i];
        buffer_clear(&book->draft);
        charge_write_label(&book->draft, &log->charges[i], detail);
        learn(book, buffer_string(&book->draft));
        book->failed |= book->draft.failed;
        for (size_t j = 0; j < detail->field_count; j++)
            learn(book, detail->fields[j].type);
    }
}

static size_t common_size(const char *a, const char *b) {
    size_t size = 0;
    while (a[size] && a[size] == b[size])
        size++;
    return size;
}

/* `taken` is how much of its start an address shares with another. */
static const char *abbreviate(arena *pool, const char *address, size_t taken) {
    size_t size = strlen(address);
    size_t kept = taken + 1 < 2 + FEWEST_DIGITS ? 2 + FEWEST_DIGITS : taken + 1;
    const char *digits = address + 2 + strspn(address + 2, "0");
    if (size < LONG_ADDRESS_SIZE || !digits[0])
        return address;
    if (strlen(digits) <= SMALL_ADDRESS_DIGITS || strlen(digits) <= kept)
        return arena_format(pool, "0x%s", digits);
    return kept + 2 >= size ? address : arena_format(pool, "%.*s..", (int)kept, address);
}

static int compare_pointed_texts(const void *a, const void *b) {
    return compare_leading_text(*(const void *const *)a, *(const void *const *)b);
}

static int compare_labels(const void *a, const void *b) {
    const char *first = (*(const known_address *const *)a)->label;
    const char *second = (*(const known_address *const *)b)->label;
    return strcmp(first ? first : "", second ? second : "");
}

/* A label that two addresses have, or that looks like an address, keeps the address beside it. */
static void apply_labels(name_book *book, known_address **all, size_t count) {
    sort_items((void *)all, count, sizeof *all, compare_labels);
    for (size_t i = 0; i < count && !book->failed; i++) {
        known_address *address = all[i];
        if (!address->label || address->is_settled)
            continue;
        bool is_unclear = strncmp(address->label, "0x", 2) == 0 ||
                          (i > 0 && !compare_labels((void *)&all[i], (void *)&all[i - 1])) ||
                          (i + 1 < count && !compare_labels((void *)&all[i], (void *)&all[i + 1]));
        address->spelling =
            is_unclear ? arena_format(&book->pool, "%s(%s)", address->label, address->spelling)
                       : address->label;
        book->failed |= !address->spelling;
    }
}

static void choose_spellings(name_book *book) {
    size_t count = book->addresses.keys.count;
    known_address **all = arena_new(&book->pool, known_address *, count);
    if (!all || book->failed) {
        book->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        all[i] = (known_address *)book->addresses.items + i;
    sort_items((void *)all, count, sizeof *all, compare_pointed_texts);
    for (size_t i = 0; i < count; i++) {
        if (all[i]->is_settled)
            continue;
        size_t before = i > 0 ? common_size(all[i]->text, all[i - 1]->text) : 0;
        size_t after = i + 1 < count ? common_size(all[i]->text, all[i + 1]->text) : 0;
        all[i]->spelling = abbreviate(&book->pool, all[i]->text, before > after ? before : after);
        book->failed |= !all[i]->spelling;
    }
    apply_labels(book, all, count);
    for (size_t i = 0; i < count; i++)
        all[i]->is_settled = true;
}

static void learn_and_spell(name_book *book, void (*read)(name_book *, const mg_gaslog *)) {
    for (size_t i = 0; i < COUNT_OF(book->logs) && book->logs[i]; i++)
        read(book, book->logs[i]);
    for (size_t i = 0; i < COUNT_OF(book->logs) && book->logs[i]; i++) {
        for (size_t j = 0; j < book->logs[i]->label_count; j++) {
            const mg_label *label = &book->logs[i]->labels[j];
            known_address *known =
                item_of(&book->addresses, text_bytes(label->address), sizeof *known);
            if (known && label->name[0])
                known->label = label->name;
        }
    }
    choose_spellings(book);
}

/* Addresses that only details hold come second, so that they change no other's spelling. */
static bool read_logs(name_book *book) {
    if (!book->is_read) {
        learn_and_spell(book, learn_log);
        learn_and_spell(book, learn_details);
    }
    book->is_read = true;
    return !book->failed;
}

/* --- Spelling --- */

static void write_addresses(name_book *book, const char *text, bool omits) {
    for (;;) {
        mg_bytes address = next_address(text);
        buffer_add(&book->draft, text, (size_t)((const char *)address.data - text));
        if (!address.size)
            return;
        text = (const char *)address.data + address.size;
        const known_address *known = item_of(&book->addresses, address, sizeof *known);
        const known_module *module = item_of(&book->modules, module_after(address), sizeof *module);
        if (omits && module && !module->is_ambiguous &&
            bytes_equal(text_bytes(module->address), address))
            text += strlen("::");
        else if (known)
            buffer_text(&book->draft, known->spelling);
        else
            buffer_add(&book->draft, address.data, address.size);
    }
}

/* Copies `text` with ".." for all type arguments that lie `limit` deep, and gives the size. With
 * `out` NULL it only measures. */
static size_t fold_at(const char *text, size_t limit, char *out) {
    size_t size = 0;
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        bool opens = *at == '<' && at != text; /* "<script>" is a name */
        depth -= *at == '>' && depth;
        size_t count = depth >= limit ? 0 : opens && depth + 1 == limit ? 3 : 1;
        if (out)
            memcpy(out + size, count == 3 ? "<.." : at, count);
        size += count;
        depth += opens;
    }
    return size;
}

static const char *keep_folded(arena *pool, const char *text, size_t width) {
    size_t limit = SIZE_MAX;
    size_t size = strlen(text);
    if (!width || size <= width || !strchr(text, '<'))
        return arena_text(pool, text, size);
    for (size_t depth = DEEPEST_FOLD; size > width && depth > 0; depth--) {
        size_t folded_size = fold_at(text, depth, NULL);
        if (folded_size < size) {
            size = folded_size;
            limit = depth;
        }
    }
    char *folded = arena_take(pool, size + 1);
    if (folded)
        folded[fold_at(text, limit, folded)] = '\0';
    return folded;
}

/* Answers are remembered, since a report asks for the same names many times. */
static const char *spell(name_book *book, const char *text, bool omits, size_t width) {
    if (!read_logs(book))
        return text;
    key_number(&book->answers.keys, omits);
    key_number(&book->answers.keys, width);
    bool is_new;
    const char **answer =
        (const char **)item_for(book, &book->answers, text_bytes(text), sizeof *answer, &is_new);
    if (answer && is_new) {
        buffer_clear(&book->draft);
        write_addresses(book, text, omits);
        const char *draft = buffer_string(&book->draft);
        *answer = book->draft.failed ? NULL : keep_folded(&book->pool, draft, width);
        book->failed |= !*answer;
    }
    return answer && *answer ? *answer : text;
}

const char *name_shorten(name_book *book, const char *text) {
    return spell(book, text, false, 0);
}

const char *name_fold(name_book *book, const char *text, size_t width) {
    return spell(book, text, true, width);
}

void name_book_free(name_book *book) {
    keyed_list_free(&book->addresses);
    keyed_list_free(&book->modules);
    keyed_list_free(&book->answers);
    arena_free(&book->pool);
    buffer_free(&book->draft);
}
