/* The data that a page or an SVG gives its script. assets/flame.js declares the types. */
#ifndef MOVEGAS_RENDER_FLAME_SCRIPT_H
#define MOVEGAS_RENDER_FLAME_SCRIPT_H

#include "render/core/json.h"
#include "render/flame/flame.h"

/* A view has at most one of these, since display names remember their index in it. It is written as
 * text from the start: a tree of values would cost more than all else on a page. */
typedef struct script_data {
    view *view;
    buffer text;  /* the members of its object so far */
    buffer names; /* the items of its last member */
    uint32_t name_count;
    size_t size; /* about the bytes that it will take */
} script_data;

void script_open(script_data *data, view *v);
/* Adds a member, and takes its value over. */
void script_put(script_data *data, const char *key, json_t *value);
/* The index of a display name, which is added if need be. */
uint32_t script_name(script_data *data, display_name *name);
/* Appends the graph as a value. Past `budget` bytes, the cheapest frames are left to their parents.
 */
void script_graph(script_data *data, const flame *f, size_t budget);
/* The most frames that such a budget can hold. */
size_t script_frames_within(size_t budget);
/* Writes the data in a script element, and frees it. */
void script_close(script_data *data);

/* These append `lead` as it is, and then a value. The text must be UTF-8. */
void script_string(buffer *out, const char *lead, const char *text);
void script_amount(buffer *out, const char *lead, uint64_t amount);
void script_flag(buffer *out, const char *lead, bool flag);
/* Appends numbers with a comma after each, for a string that a script reads faster than an array.
 */
void script_numbers(buffer *out, const uint64_t *numbers, size_t count);

/* The bytes that text takes in the data. */
size_t script_text_size(const char *text);

#endif
