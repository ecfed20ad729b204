#include "render/core/sink.h"

#include <errno.h>

bool sink_open(sink *out, const mg_output *output, mg_error *error) {
    *out = (sink){.output = output ? *output : (mg_output){0}};
    if (!output || !!output->path + !!output->write + !!output->data != 1)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "an output needs exactly one of a path, a writer and a place in memory");
    return !output->path || file_begin(&out->file, output->path, error);
}

static void hand_to_caller(sink *out) {
    errno = 0;
    out->is_refused = !out->output.write(out->output.user, out->text.data, out->text.size);
    out->cause = errno;
}

static void pass_on(sink *out) {
    if (out->output.data || out->text.failed || out->text.size == 0)
        return;
    if (out->output.path)
        file_add(&out->file, out->text.data, out->text.size);
    else if (!out->is_refused)
        hand_to_caller(out);
    buffer_clear(&out->text);
}

bool sink_drain(sink *out) {
    if (out->text.size >= SINK_PIECE_SIZE)
        pass_on(out);
    return !out->text.failed && !out->is_refused && !out->file.failure;
}

static bool finish(sink *out, mg_error *error) {
    const mg_output *output = &out->output;
    pass_on(out);
    if (output->data)
        buffer_byte(&out->text, 0);
    if (!buffer_check(&out->text, error))
        return false;
    if (out->is_refused && out->cause)
        return error_system(error, out->cause, "the output could not be written");
    if (out->is_refused)
        return error_set(error, MG_ERROR_IO, "the output could not be written");
    if (output->data) {
        *output->data = (char *)out->text.data;
        if (output->size)
            *output->size = out->text.size - 1;
        out->text = (buffer){0};
    }
    return !output->path || file_commit(&out->file, error);
}

bool sink_close(sink *out, bool keep, mg_error *error) {
    bool ok = keep && finish(out, error);
    file_abandon(&out->file);
    buffer_free(&out->text);
    return ok;
}
