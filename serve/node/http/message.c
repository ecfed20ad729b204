#include "serve/node/http/message.h"

#include "base/json_write.h"

#include <stdarg.h>
#include <stdio.h>

const char *request_parameter(const http_request *request, const char *name) {
    for (size_t i = 0; i < request->query_count; i++)
        if (strcmp(request->query[i].name, name) == 0)
            return request->query[i].value;
    return NULL;
}

void reply_header(http_reply *reply, const char *name, const char *format, ...) {
    char value[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    buffer_add(&reply->headers, name, strlen(name) + 1);
    buffer_add(&reply->headers, value, strlen(value) + 1);
}

json_t *api_error(const char *code, uint64_t vm_code, const char *message) {
    json_t *out = json_with(json_object(), "message", json_text(message));
    out = json_with(out, "error_code", json_string(code));
    return json_with(out, "vm_error_code", vm_code ? json_amount(vm_code) : json_null());
}

void reply_error(http_reply *reply, unsigned status, const char *code, uint64_t vm_code,
                 const char *message) {
    reply->status = status;
    reply->content_type = JSON_TYPE;
    buffer_clear(&reply->body);
    json_to_buffer(&reply->body, api_error(code, vm_code, message), JSON_COMPACT);
}

void reply_free(http_reply *reply) {
    buffer_free(&reply->headers);
    buffer_free(&reply->body);
}
