#include "cli/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    SECONDS_BETWEEN_LINES = 10,
    LINE_SIZE = 160,
    LONGEST_WAIT = 1000 * 3600,
};

static void describe(const mg_batch_progress *progress, char line[LINE_SIZE]) {
    char share[BAR_WIDTH + 16] = "";
    char left[40] = "";
    if (progress->fraction >= 0) {
        int filled = (int)(progress->fraction * BAR_WIDTH);
        snprintf(share, sizeof share, "[%.*s%*s] %3d%%  ", filled, "########################",
                 BAR_WIDTH - filled, "", (int)(progress->fraction * 100));
    }
    if (progress->seconds_left >= 0 && progress->seconds_left < LONGEST_WAIT) {
        int seconds = (int)progress->seconds_left + 1;
        snprintf(left, sizeof left, ", %d:%02d:%02d left", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    }
    snprintf(line, LINE_SIZE, "%s%" PRIu64 " transactions, %.0f/s%s", share,
             progress->stats->sums.transactions,
             progress->seconds > 0 ? (double)progress->entries / progress->seconds : 0, left);
}

void progress_show(progress_bar *bar, const mg_batch_progress *progress) {
    char line[LINE_SIZE];
    struct winsize size = {0};
    describe(progress, line);
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
        fprintf(stderr, "\r%.*s\x1b[K", size.ws_col > 0 ? size.ws_col - 1 : LINE_SIZE, line);
        bar->is_drawn = true;
    } else if (progress->seconds >= bar->last_line + SECONDS_BETWEEN_LINES) {
        fprintf(stderr, "%s\n", line);
        bar->last_line = progress->seconds;
    }
}

void progress_erase(progress_bar *bar) {
    if (bar->is_drawn)
        fputs("\r\x1b[K", stderr);
    bar->is_drawn = false;
}

static volatile sig_atomic_t noted_signal;

static void note_signal(int number) {
    noted_signal = number;
}

void interrupts_catch(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool is_interrupted(void) {
    return noted_signal != 0;
}

void interrupts_obey(void) {
    if (!noted_signal)
        return;
    fflush(stdout);
    raise(noted_signal);
}
