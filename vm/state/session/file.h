/* The file of a session: a local chain in SQLite. Each row has the version that wrote it, so a
 * reader holds no lock on the file: it asks for the state as of the version at which it opened. */
#ifndef MOVEGAS_VM_STATE_SESSION_FILE_H
#define MOVEGAS_VM_STATE_SESSION_FILE_H

#include "vm/state/database.h"
#include "vm/state/fingerprint.h"
#include "vm/state/slot_map.h"

#include <pthread.h>

/* The session's file as of one version. It is the `user` of a session's state. */
typedef struct session {
    mg_state *owner; /* for a view of an earlier version: the state whose `db` and `lock` it uses */
    database *db;
    pthread_rwlock_t *lock; /* shared to read `remembered`; exclusive to change it or use `db` */
    pthread_rwlock_t own_lock;
    mg_state *base; /* a fullnode, or NULL */
    uint64_t first_version;
    uint64_t version;
    slot_map remembered;
    size_t absences; /* how many absent keys it has been given */
    bool writes_ahead;
} session;

/* Refuses a folder that holds no finished session. */
database *session_file_open(const char *folder, mg_error *error);

/* Hold the lock exclusively for these. */
bool session_file_latest(const session *chain, uint64_t *version, mg_error *error);
/* Adds the step after `chain->version`, whole or not at all. */
bool session_file_append(session *chain, const mg_commit *commit, mg_error *error);
/* Deletes the steps after `version`, all or none. */
bool session_file_truncate(session *chain, uint64_t version, mg_error *error);
/* The sum of its slots at `chain->version`. A step that release 0.1 made has none. */
bool session_file_sum(const session *chain, slot_sum *sum, bool *found, mg_error *error);

/* Fails unless `version` lies between `first` and the session's. */
bool session_check_version(const session *chain, uint64_t version, uint64_t first, mg_error *error);

/* Whether the folder is one that `aptos move sim init` made. */
bool is_aptos_session(const char *folder);

#endif
