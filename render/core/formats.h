/* The writers behind mg_render. Each writes a whole file to the view's output. */
#ifndef MOVEGAS_RENDER_CORE_FORMATS_H
#define MOVEGAS_RENDER_CORE_FORMATS_H

#include "render/core/view.h"

void write_page(view *v);
void write_svg_graph(view *v);
void write_text_report(view *v);
void write_markdown_report(view *v);
void write_json_report(view *v);
void write_csv(view *v);
void write_folded(view *v);
void write_pprof(view *v);
void write_speedscope(view *v);

#endif
