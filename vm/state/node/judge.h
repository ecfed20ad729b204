/* What a fullnode's reply means. */
#ifndef MOVEGAS_VM_STATE_NODE_JUDGE_H
#define MOVEGAS_VM_STATE_NODE_JUDGE_H

#include "vm/state/node/client.h"

enum {
    HTTP_TOO_MANY_REQUESTS = 429
};

typedef struct judgement {
    node_verdict verdict;
    uint32_t attempts; /* how many in all a failure of this kind is worth */
    mg_error error;    /* its message continues "the fullnode at ORIGIN " */
} judgement;

/* `out` starts cleared. */
void judge(const node_client *client, const node_request *request, judgement *out);

#endif
