sources += files(
  'caption.c',
  'diff_graph.c',
  'flame.c',
  'graph.c',
  'invert.c',
  'layout.c',
  'paint.c',
  'picture.c',
  'script.c',
  'script_graph.c',
  'svg.c',
)
