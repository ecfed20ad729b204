#include "tests/support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_START = 127,
    SIGNALLED = 128
};

/* Holds each run's JSON, so that none is a leak. */
static json_t *documents;

const char *test_program(void) {
    return test_build_path("movegas");
}

bool test_has_tool(const char *name) {
    return run_tool(NULL, "sh", "-c", "command -v \"$0\"", name).status == 0;
}

void test_need_tool(const char *name) {
    if (!test_has_tool(name))
        test_skip("needs %s on PATH", name);
}

static void redirect(int stream, const char *folder, const char *name, int flags) {
    int file = open(test_path(folder, name), flags | O_CLOEXEC, 0600);
    if (file < 0 || dup2(file, stream) < 0)
        _exit(CANNOT_START);
}

static void set_environment(const char *const *settings, const char *home) {
    setenv("HOME", home, 1);
    setenv("XDG_CACHE_HOME", test_build_path("tests/cache"), 1);
    unsetenv("NODE_API_KEY");
    for (; settings && *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        if (equals)
            setenv(test_copy(*settings, (size_t)(equals - *settings)), equals + 1, 1);
        else
            unsetenv(*settings);
    }
}

static _Noreturn void become(const test_command *command, const char *folder, const char *home) {
    redirect(STDIN_FILENO, home, "in", O_RDONLY);
    redirect(STDOUT_FILENO, home, "out", O_WRONLY | O_CREAT);
    redirect(STDERR_FILENO, home, "err", O_WRONLY | O_CREAT);
    set_environment(command->environment, home);
    if (chdir(folder) == 0)
        execvp(command->arguments[0], (char *const *)command->arguments);
    _exit(CANNOT_START);
}

test_run run_command(const test_command *command) {
    const char *home = test_folder();
    const char *folder = command->folder ? command->folder : test_folder();
    test_write_text(test_path(home, "in"), command->input ? command->input : "");

    pid_t child = fork();
    require(child >= 0);
    if (child == 0)
        become(command, folder, home);
    int status;
    while (waitpid(child, &status, 0) < 0)
        require(errno == EINTR);

    mg_bytes out = test_read(test_path(home, "out"));
    test_run run = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status),
        .out = (const char *)out.data,
        .out_size = out.size,
        .err = test_read_text(test_path(home, "err")),
        .json = json_loadb((const char *)out.data, out.size, JSON_ALLOW_NUL, NULL),
    };
    if (!documents)
        documents = json_array();
    require(!run.json || json_array_append_new(documents, run.json) == 0);
    /* A sanitizer's exit status can be the one that the test expects. */
    assert_lacks(run.err, "Sanitizer:");
    return run;
}

void check_status(test_run run, int status, const char *file, int line) {
    if (run.status != status)
        test_fail(file, line, "exit status %d, not %d\n%s\n%s", run.status, status, run.out,
                  run.err);
}

json_t *json_at(json_t *root, const char *path) {
    while (root && *path) {
        size_t size = strcspn(path, ".");
        const char *key = test_copy(path, size);
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10))
                                   : json_object_get(root, key);
        path += size + (path[size] == '.');
    }
    return root;
}

uint64_t json_number_at(json_t *root, const char *path) {
    const json_t *value = json_at(root, path);
    if (json_is_string(value))
        return strtoull(json_string_value(value), NULL, 10);
    if (!json_is_integer(value))
        FAIL("no number at %s", path);
    return (uint64_t)json_integer_value(value);
}

const char *json_text_at(json_t *root, const char *path) {
    const char *text = json_string_value(json_at(root, path));
    if (!text)
        FAIL("no string at %s", path);
    return text;
}
