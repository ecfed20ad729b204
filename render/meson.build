sources += files(
  'advice.c',
  'batch.c',
  'batch_json.c',
  'batch_page.c',
  'batch_tables.c',
  'caption.c',
  'compare.c',
  'csv.c',
  'diff.c',
  'diff_graph.c',
  'document.c',
  'figure.c',
  'files.c',
  'flame.c',
  'gate.c',
  'graph.c',
  'grid.c',
  'json.c',
  'junit.c',
  'listing.c',
  'markdown.c',
  'page.c',
  'page_data.c',
  'paint.c',
  'picture.c',
  'pprof.c',
  'render.c',
  'report_json.c',
  'reprice.c',
  'script.c',
  'sink.c',
  'stacks.c',
  'steps.c',
  'svg.c',
  'tables.c',
  'term.c',
  'terminal.c',
  'tests.c',
  'totals.c',
  'view.c',
)
libraries += [dependency('cairo', version: '>= 1.16'), dependency('zlib')]

# Each asset becomes a string literal in assets.h: page.css is PAGE_CSS.
assets = configuration_data()
foreach name : ['flame.css', 'flame.js', 'page.css', 'page.js', 'svg.js']
  text = import('fs').read('assets' / name)
  foreach special : [['\\', '\\\\'], ['"', '\\"'], ['?', '\\?'], ['\n', '\\n']]
    text = text.replace(special[0], special[1])
  endforeach
  assets.set(name.underscorify().to_upper(), '"' + text + '"')
endforeach
configure_file(output: 'assets.h', configuration: assets)
