#define _GNU_SOURCE
#include "serve/lsp/commands.h"

#include "base/encoding.h"
#include "serve/lsp/uri.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

enum {
    MAX_WORDS = 32,
    MAX_SCENARIO_SIZE = 1 << 20,
    LAST_WORDS_SIZE = 600,
};

static json_t *action(json_t *title, const char *command, json_t *arguments) {
    return json_pack("{so,ss,so}", "title", title, "command", command, "arguments", arguments);
}

/* A YAML file with `steps` at its top level. */
static bool is_scenario(const char *path) {
    const char *ending = strrchr(path, '.');
    struct stat status;
    buffer text = {0};
    buffer_byte(&text, '\n');
    bool has_steps = ending && (strcmp(ending, ".yaml") == 0 || strcmp(ending, ".yml") == 0) &&
                     stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                     text_read_file(path, MAX_SCENARIO_SIZE, &text, NULL) &&
                     strstr(buffer_string(&text), "\nsteps:");
    buffer_free(&text);
    return has_steps;
}

static json_t *add_scenarios(json_t *actions, const document *self, const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", self->package->root, folder);
    DIR *entries = opendir(path);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        snprintf(path, sizeof path, "%s%s/%s", self->package->root, folder, entry->d_name);
        if (!is_scenario(path))
            continue;
        buffer text = {0};
        buffer_format(&text, "Profile gas: run the scenario %s", entry->d_name);
        json_t *title = json_text(buffer_string(&text));
        buffer_clear(&text);
        uri_write(&text, path);
        actions = json_append(actions, action(title, PROFILE_SCENARIO_COMMAND,
                                              json_pack("[ss]", self->uri, buffer_string(&text))));
        buffer_free(&text);
    }
    if (entries)
        closedir(entries);
    return actions;
}

json_t *code_actions(const document *self, const mg_lsp_options *options) {
    json_t *actions = json_array();
    if (self->package && options->test_command)
        actions = json_append(actions, action(json_string("Profile gas: run the package's tests"),
                                              PROFILE_TESTS_COMMAND, json_pack("[s]", self->uri)));
    if (self->package && options->scenario_command)
        actions = add_scenarios(add_scenarios(actions, self, ""), self, "/scenarios");
    return actions;
}

/* The command must not touch the descriptors on which the protocol may be running. */
static int spawn(pid_t *process, const char *const *words, const char *root, int errors) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    if (!(failure =
              posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)) &&
        !(failure = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY,
                                                     0)) &&
        !(failure = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO)) &&
        !(failure = posix_spawn_file_actions_addchdir_np(&actions, root)))
        failure = posix_spawnp(process, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool command_start(running_command *run, const char *const *words, const char *last,
                   const char *root, mg_error *error) {
    if (run->process)
        return error_set(error, MG_ERROR_ARGUMENT, "the last run has not ended yet");
    const char *all[MAX_WORDS + 2] = {0};
    size_t count = 0;
    for (; words[count] && count < MAX_WORDS; count++)
        all[count] = words[count];
    if (count == 0 || words[count])
        return error_set(error, MG_ERROR_LIMIT, "a command has from 1 to %d words", MAX_WORDS);
    all[count] = last;
    int ends[2];
    if (pipe(ends) != 0)
        return error_system(error, errno, "cannot run %s", words[0]);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t process = 0;
    int failure = spawn(&process, all, root, ends[1]);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return error_system(error, failure, "cannot run %s", words[0]);
    }
    run->process = process;
    run->output = ends[0];
    return true;
}

static bool has_succeeded(running_command *run) {
    int status = 0;
    close(run->output);
    while (waitpid(run->process, &status, 0) < 0 && errno == EINTR)
        continue;
    run->process = 0;
    return status == 0;
}

void command_continue(running_command *run, transport *link) {
    char piece[4096];
    buffer *kept = &run->last_words;
    ssize_t size = read(run->output, piece, sizeof piece);
    if (size > 0) {
        buffer_add(kept, piece, (size_t)size);
        size_t dropped = excess(kept->size, LAST_WORDS_SIZE);
        if (dropped > 0)
            memmove(kept->data, kept->data + dropped, kept->size -= dropped);
    }
    if (size > 0 || (size < 0 && errno == EINTR))
        return;
    bool is_done = has_succeeded(run);
    buffer text = {0};
    buffer_format(&text, is_done ? "movegas: profiled" : "movegas: the run failed:\n%s",
                  buffer_string(kept));
    send_text(link, "window/showMessage", is_done ? MESSAGE_INFO : MESSAGE_ERROR,
              buffer_string(&text));
    buffer_free(&text);
    buffer_free(kept);
}

void command_stop(running_command *run) {
    if (run->process) {
        kill(run->process, SIGTERM);
        has_succeeded(run);
    }
    buffer_free(&run->last_words);
}
