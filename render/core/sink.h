/* An mg_output that is being written. */
#ifndef MOVEGAS_RENDER_CORE_SINK_H
#define MOVEGAS_RENDER_CORE_SINK_H

#include "base/file.h"

#include <movegas/render.h>

#define SINK_PIECE_SIZE 65536

typedef struct sink {
    buffer text; /* write here */
    mg_output output;
    file_writer file;
    bool is_refused; /* the caller's `write` returned false */
    int cause;       /* and left this in errno */
} sink;

bool sink_open(sink *out, const mg_output *output, mg_error *error);
/* Passes the text on once there is much of it. False if writing has failed. */
bool sink_drain(sink *out);
/* Ends the sink. Unless `keep` is set and all went well, a file stays as it was. */
bool sink_close(sink *out, bool keep, mg_error *error);

#endif
