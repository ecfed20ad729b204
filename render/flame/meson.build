sources += files(
  'caption.c',
  'diff_graph.c',
  'flame.c',
  'graph.c',
  'paint.c',
  'picture.c',
  'script.c',
  'svg.c',
)
