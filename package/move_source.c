#include "package/move_source.h"

size_t skip_prose(mg_bytes text, size_t at) {
    if (stands_at(text, at, "//")) {
        while (at < text.size && text.data[at] != '\n')
            at++;
    } else if (stands_at(text, at, "/*")) {
        size_t depth = 0;
        do {
            int change = stands_at(text, at, "/*") - stands_at(text, at, "*/");
            depth += (size_t)change;
            at += change ? 2 : 1;
        } while (depth && at < text.size);
    } else if (text.data[at] == '"') {
        for (at++; at < text.size && text.data[at] != '"'; at++)
            at += text.data[at] == '\\';
        at++;
    }
    return at < text.size ? at : text.size;
}
