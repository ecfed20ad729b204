/* Showing a batch's progress on standard error, and stopping it in good order. */
#ifndef MOVEGAS_CLI_PROGRESS_H
#define MOVEGAS_CLI_PROGRESS_H

#include <movegas/batch.h>

/* Start from `{0}`. */
typedef struct progress_bar {
    bool is_drawn;
    double last_line; /* in seconds */
} progress_bar;

/* A bar on a terminal; elsewhere a line every ten seconds. */
void progress_show(progress_bar *bar, const mg_batch_progress *progress);
/* Before anything else is printed. */
void progress_erase(progress_bar *bar);

/* From now on the first SIGINT or SIGTERM is only noted. A second ends the program. */
void interrupts_catch(void);
bool is_interrupted(void);
/* Ends the program by the signal that was noted, if any, so that a script's loop stops too. */
void interrupts_obey(void);

#endif
