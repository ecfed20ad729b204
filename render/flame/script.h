/* The data that a page or an SVG gives its script. assets/flame.js declares the types. */
#ifndef MOVEGAS_RENDER_FLAME_SCRIPT_H
#define MOVEGAS_RENDER_FLAME_SCRIPT_H

#include "render/core/json.h"
#include "render/flame/flame.h"

/* A view has at most one of these, since display names remember their index in it. */
typedef struct script_data {
    view *view;
    json_t *root;
    json_t *display_names; /* part of `root` */
    size_t size;           /* about the bytes that it will take */
} script_data;

void script_open(script_data *data, view *v);
/* The index of a display name, which is added if need be. */
uint32_t script_name(script_data *data, display_name *name);
/* The graph's frames. Past `budget` bytes, the cheapest are left to their parents. */
json_t *script_graph(script_data *data, const flame *f, size_t budget);
/* The most frames that such a budget can hold. */
size_t script_frames_within(size_t budget);
/* Takes over the text of a list of numbers, which a script reads faster than an array. */
json_t *script_numbers(script_data *data, buffer *numbers);
/* Writes the data in a script element, and frees it. */
void script_close(script_data *data);

/* The bytes that text takes in the data. */
size_t script_text_size(const char *text);

#endif
