/* How frames hang together until they are laid out. */
#ifndef MOVEGAS_RENDER_FLAME_FAMILY_H
#define MOVEGAS_RENDER_FLAME_FAMILY_H

#include "render/flame/flame.h"

/* A frame's children, newest first. The list ends with FLAME_ROOT. */
typedef struct family {
    uint32_t first_child;
    uint32_t next_sibling;
} family;

#endif
