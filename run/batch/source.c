#include "run/batch/source.h"

#include "base/arena.h"
#include "run/batch/splitter.h"
#include "run/batch/stream.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define CASE_START "movegas case\n"
#define LOG_START "\xd9\xd9\xf7"

enum {
    /* An entry that is too long is skipped, but an input may have no end, as /dev/zero has none. */
    LONGEST_SKIPPED_ENTRY = 2 * MG_BATCH_MAX_ENTRY_SIZE,
    PIECES_AT_A_TIME = 64, /* so that reading past blank lines can be interrupted too */
};

typedef struct input {
    const char *path;
    item_kind kind;
    uint64_t size;
    dev_t device;
    ino_t inode;
} input;

struct source {
    const mg_batch_options *options;
    position at;
    arena pool;

    /* Of files: */
    input *inputs;
    size_t input_count, input_capacity, inputs_done;
    uint64_t total_bytes, bytes_done;
    bool is_of_unknown_size;
    splitter splitter;
    mg_bytes unsplit;
    size_t piece_size;
    stream stream;

    /* Of a range or an account. A shard takes neighbours, since a node sends them in pages. */
    uint64_t *versions; /* NULL for a range */
    uint64_t first, end;
    uint64_t last_version; /* of all the shards */
    uint64_t identity;
};

uint64_t checksum_add(uint64_t checksum, mg_bytes bytes) {
    if (bytes.size == 0)
        return checksum;
    uint32_t low = (uint32_t)crc32_z((uint32_t)checksum, bytes.data, bytes.size);
    uint8_t mixed[] = {(uint8_t)low, (uint8_t)(low >> 8), (uint8_t)(low >> 16),
                       (uint8_t)(low >> 24)};
    return (uint64_t)crc32_z((uint32_t)(checksum >> 32), mixed, sizeof mixed) << 32 | low;
}

uint64_t checksum_number(uint64_t checksum, uint64_t number) {
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
    return checksum_add(checksum, (mg_bytes){bytes, sizeof bytes});
}

mg_batch_shard shard_of(const mg_batch_options *options) {
    uint64_t count = options->shard_count ? options->shard_count : 1;
    return (mg_batch_shard){.count = count, .number = options->shard ? options->shard : count};
}

/* --- Finding the inputs --- */

static item_kind kind_by_ending(const char *name) {
    const char *ending = strrchr(name, '.');
    if (ending && strcmp(ending, ".case") == 0)
        return ITEM_CASE_FILE;
    if (ending && strcmp(ending, ".bcs") == 0)
        return ITEM_BCS_FILE;
    return ending && strcmp(ending, ".gaslog") == 0 ? ITEM_LOG_FILE : ITEM_JSON;
}

static item_kind kind_by_content(const char *path) {
    char start[sizeof CASE_START] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ITEM_JSON; /* which reports the cause */
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    if (strcmp(start, CASE_START) == 0)
        return ITEM_CASE_FILE;
    return memcmp(start, LOG_START, strlen(LOG_START)) == 0 ? ITEM_LOG_FILE : ITEM_JSON;
}

static bool add_file(source *s, const char *path, const struct stat *status, mg_error *error) {
    if (!ARRAY_RESERVE(s->inputs, s->input_capacity, s->input_count + 1))
        return error_memory(error);
    bool is_regular = S_ISREG(status->st_mode);
    input *added = &s->inputs[s->input_count++];
    *added = (input){path, kind_by_ending(path), is_regular ? (uint64_t)status->st_size : 0,
                     status->st_dev, status->st_ino};
    if (is_regular && added->kind == ITEM_JSON && strcmp(path, "-") != 0)
        added->kind = kind_by_content(path);
    s->total_bytes += added->size;
    s->is_of_unknown_size |= !is_regular;
    return true;
}

static int order_inputs(const void *a, const void *b) {
    return strcmp(((const input *)a)->path, ((const input *)b)->path);
}

/* The folder may be that of an earlier batch too, whose sums are no entries. */
static bool is_batch_output(const char *name) {
    return strcmp(name, "batch.gaslog") == 0 || strcmp(name, "batch.before.gaslog") == 0;
}

static bool add_folder(source *s, const char *path, mg_error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return error_system(error, errno, "cannot read %s", path);
    size_t start = s->input_count;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (kind_by_ending(entry->d_name) == ITEM_JSON || is_batch_output(entry->d_name))
            continue;
        const char *file = arena_format(&s->pool, "%s/%s", path, entry->d_name);
        struct stat status;
        if (!file)
            ok = error_memory(error);
        else if (s->input_count - start == MG_BATCH_MAX_FOLDER_FILES)
            ok = error_set(error, MG_ERROR_LIMIT, "%s has more than %d cases and logs", path,
                           MG_BATCH_MAX_FOLDER_FILES);
        else if (stat(file, &status) == 0 && S_ISREG(status.st_mode))
            ok = add_file(s, file, &status, error);
    }
    closedir(folder);
    if (ok && s->input_count == start)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "%s has no *.case or *.gaslog files, and no *.bcs", path);
    if (ok)
        qsort(s->inputs + start, s->input_count - start, sizeof *s->inputs, order_inputs);
    return ok;
}

static bool add_input(source *s, const char *path, mg_error *error) {
    struct stat status;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return error_system(error, errno, "cannot read %s", path);
    return S_ISDIR(status.st_mode) ? add_folder(s, path, error) : add_file(s, path, &status, error);
}

static bool check_range(const mg_batch_options *options, mg_error *error) {
    uint64_t latest = UINT64_MAX - 1;
    /* Offline, the cache may hold the range without knowing the latest version. */
    if (!mg_ledger_latest(options->ledger, &latest, NULL))
        latest = UINT64_MAX - 1;
    if (options->from_version > options->to_version)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "the range starts at version %" PRIu64 ", after its end at %" PRIu64,
                         options->from_version, options->to_version);
    return options->to_version <= latest ||
           error_set(error, MG_ERROR_ARGUMENT,
                     "the range ends at version %" PRIu64 ", but the latest is %" PRIu64,
                     options->to_version, latest);
}

static bool find_versions(source *s, mg_error *error) {
    const mg_batch_options *options = s->options;
    uint64_t count = options->to_version - options->from_version + 1;
    if (!options->ledger)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a range or an account's transactions need a fullnode or a session");
    if (options->has_range) {
        if (!check_range(options, error))
            return false;
        s->identity = checksum_number(checksum_number(0, options->from_version), count);
    } else {
        size_t found = 0;
        s->versions = mg_ledger_account_versions(options->ledger, &options->account,
                                                 options->account_limit, &found, error);
        if (!s->versions)
            return false;
        count = found;
        for (size_t i = 0; i < found; i++)
            s->identity = checksum_number(s->identity, s->versions[i]);
    }
    s->last_version = !s->versions ? options->to_version : count ? s->versions[count - 1] : 0;
    mg_batch_shard shard = shard_of(options);
    s->first = (uint64_t)((unsigned __int128)count * (shard.number - 1) / shard.count);
    s->end = (uint64_t)((unsigned __int128)count * shard.number / shard.count);
    s->at.entries = s->first;
    if (options->has_range && s->end > s->first)
        mg_ledger_expect(options->ledger, options->from_version + s->end - 1);
    return true;
}

source *source_open(const mg_batch_options *options, mg_error *error) {
    source *s = calloc(1, sizeof *s);
    if (!s) {
        (void)error_memory(error);
        return NULL;
    }
    s->options = options;
    bool ok = options->inputs || find_versions(s, error);
    for (const char *const *path = options->inputs; ok && path && *path; path++)
        ok = add_input(s, *path, error);
    if (ok)
        return s;
    source_close(s);
    return NULL;
}

void source_close(source *s) {
    if (!s)
        return;
    stream_close(&s->stream);
    buffer_free(&s->splitter.text);
    arena_free(&s->pool);
    free(s->inputs);
    mg_free(s->versions);
    free(s);
}

bool source_reads(const source *s, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    for (size_t i = 0; i < s->input_count; i++)
        if (s->inputs[i].device == status.st_dev && s->inputs[i].inode == status.st_ino)
            return true;
    return false;
}

uint64_t source_last_version(const source *s) {
    return s->last_version;
}

uint64_t source_identity(const source *s) {
    return s->options->inputs ? s->at.checksum : s->identity;
}

/* --- Reading them --- */

static source_status next_version(source *s, item *next) {
    if (s->at.entries == s->end)
        return SOURCE_END;
    uint64_t index = s->at.entries++;
    next->kind = ITEM_VERSION;
    next->version = s->versions ? s->versions[index] : s->options->from_version + index;
    next->is_mine = true;
    s->at.checksum = checksum_number(s->at.checksum, next->version);
    s->at.fraction = (double)(s->at.entries - s->first) / (double)(s->end - s->first);
    next->end = s->at;
    return SOURCE_ITEM;
}

/* `identity` stands for the item in the checksum. */
static source_status hand_over(source *s, item *next, mg_bytes identity) {
    mg_batch_shard shard = shard_of(s->options);
    double done = (double)s->bytes_done;
    if (s->stream.is_open && s->piece_size > 0)
        done += (double)s->stream.bytes_read -
                (double)s->stream.piece_size * (double)s->unsplit.size / (double)s->piece_size;
    next->is_mine = s->at.entries++ % shard.count == shard.number - 1;
    s->at.checksum = checksum_add(s->at.checksum, identity);
    s->at.fraction = done < (double)s->total_bytes ? done / (double)s->total_bytes : 1;
    if (s->is_of_unknown_size)
        s->at.fraction = -1;
    next->end = s->at;
    return SOURCE_ITEM;
}

static void finish_input(source *s) {
    stream_close(&s->stream);
    s->bytes_done += s->inputs[s->inputs_done++].size;
    s->splitter = (splitter){.text = s->splitter.text};
}

static source_status hand_over_entry(source *s, item *next, mg_error *error) {
    const splitter *found = &s->splitter;
    mg_bytes text = found->problem ? text_bytes(found->problem) : buffer_bytes(&found->text);
    next->kind = found->problem ? ITEM_UNREADABLE : ITEM_JSON;
    next->input = s->stream.name;
    next->line = found->line;
    buffer_add(&next->text, text.data, text.size);
    if (!buffer_check(&found->text, error) || !buffer_check(&next->text, error))
        return SOURCE_FAILED;
    return hand_over(s, next, text);
}

static source_status next_entry(source *s, item *next, int wait_ms, mg_error *error) {
    if (!s->stream.is_open && !stream_open(&s->stream, s->inputs[s->inputs_done].path, error))
        return SOURCE_FAILED;
    for (int pieces = 0; !splitter_feed(&s->splitter, &s->unsplit); pieces++) {
        if (s->splitter.size > LONGEST_SKIPPED_ENTRY) {
            error_fill(error, MG_ERROR_LIMIT,
                       "%s, line %" PRIu64 ": the entry has not ended after %d MiB, and one may "
                       "have 16: this is not a file of transactions",
                       s->stream.name, s->splitter.line, LONGEST_SKIPPED_ENTRY >> 20);
            return SOURCE_FAILED;
        }
        if (pieces == PIECES_AT_A_TIME)
            return SOURCE_WAITING;
        source_status status = stream_read(&s->stream, wait_ms, &s->unsplit, error);
        s->piece_size = s->unsplit.size;
        if (status == SOURCE_END && splitter_finish(&s->splitter))
            break;
        if (status != SOURCE_ITEM)
            return status;
    }
    return hand_over_entry(s, next, error);
}

source_status source_next(source *s, item *next, int wait_ms, mg_error *error) {
    *next = (item){.input = "", .text = next->text};
    buffer_clear(&next->text);
    if (!s->options->inputs)
        return next_version(s, next);
    while (s->inputs_done < s->input_count) {
        const input *file = &s->inputs[s->inputs_done];
        if (file->kind != ITEM_JSON) {
            const char *slash = strrchr(file->path, '/');
            next->kind = file->kind;
            next->input = file->path;
            finish_input(s);
            s->at.checksum = checksum_number(s->at.checksum, file->size);
            return hand_over(s, next, text_bytes(slash ? slash + 1 : file->path));
        }
        source_status status = next_entry(s, next, wait_ms, error);
        if (status != SOURCE_END)
            return status;
        finish_input(s);
    }
    return SOURCE_END;
}
