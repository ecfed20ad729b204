#include "cli/node/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    SIGNALLED = 128 /* a shell adds this to the number of the signal that ended a command */
};

/* --- Signals --- */

static sigset_t ending_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* not in nohup */
        sigaddset(&set, SIGHUP);
    return set;
}

/* SIGCHLD needs a handler, or some systems drop it even while it is held back. */
static void do_nothing(int number) {
    (void)number;
}

void signals_hold(void) {
    sigset_t set = ending_signals();
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGTTOU); /* we print, and take the terminal back, while the command has it */
    sigaddset(&set, SIGPIPE); /* the node goes on if nobody reads its lines any more */
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGCHLD, do_nothing);
}

void signals_wait(void) {
    sigset_t set = ending_signals();
    int number;
    sigwait(&set, &number);
}

void signals_release(void) {
    sigset_t set = ending_signals();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

/* --- The guardian --- */

static _Noreturn void guard(int lifeline) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    if (setpgid(0, 0) != 0)
        _exit(1);
    char byte;
    while (read(lifeline, &byte, 1) < 0 && errno == EINTR)
        continue;
    kill(0, SIGKILL);
    _exit(1);
}

bool child_prepare(child *self, mg_error *error) {
    int ends[2];
    if (pipe(ends) != 0)
        return error_system(error, errno, "cannot make a pipe");
    pid_t guardian = fork();
    if (guardian == 0) {
        close(ends[1]);
        guard(ends[0]);
    }
    int cause = errno;
    close(ends[0]);
    if (guardian < 0) {
        close(ends[1]);
        return error_system(error, cause, "cannot start a process");
    }
    setpgid(guardian, guardian); /* it does so too, but perhaps not before the command starts */
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *self = (child){.guardian = guardian, .lifeline = ends[1]};
    return true;
}

/* --- The command --- */

/* With the terminal, the command can read keys, and gets Ctrl-C itself. */
static void lend_terminal(child *self) {
    self->has_terminal =
        tcgetpgrp(STDIN_FILENO) == getpgrp() && tcsetpgrp(STDIN_FILENO, self->guardian) == 0;
}

static void reclaim_terminal(child *self) {
    if (self->has_terminal)
        tcsetpgrp(STDIN_FILENO, getpgrp());
    self->has_terminal = false;
}

bool child_start(child *self, const char *const *words, mg_error *error) {
    sigset_t none;
    sigset_t defaults;
    sigemptyset(&none);
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGINT);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, self->guardian);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    lend_terminal(self);
    if (cause == 0)
        cause = posix_spawnp(&self->command, words[0], &actions, &attributes, (char *const *)words,
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause == 0 || error_system(error, cause, "cannot run %s", words[0]);
}

/* Ctrl-Z stopped the command. The shell knows only us, so we stop too, and later wake it. */
static void stop_with_command(child *self) {
    reclaim_terminal(self);
    raise(SIGSTOP);
    lend_terminal(self);
    kill(-self->guardian, SIGCONT);
}

int child_wait(child *self) {
    sigset_t set = ending_signals();
    sigaddset(&set, SIGCHLD);
    for (;;) {
        int status;
        pid_t changed = waitpid(self->command, &status, WNOHANG | WUNTRACED);
        if (changed < 0)
            return 1;
        if (changed > 0 && !WIFSTOPPED(status))
            return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
        if (changed > 0 && (self->has_terminal || WSTOPSIG(status) != SIGSTOP))
            stop_with_command(self);
        int number;
        if (sigwait(&set, &number) == 0 && number != SIGCHLD) {
            kill(-self->guardian, self->was_interrupted ? SIGKILL : number);
            self->was_interrupted = true;
        }
    }
}

void child_end(child *self) {
    if (!self->guardian)
        return;
    reclaim_terminal(self);
    close(self->lifeline);
    kill(-self->guardian, SIGKILL);
    waitpid(self->guardian, NULL, 0);
    self->guardian = 0;
}
