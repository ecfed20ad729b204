libraries += [dependency('cairo', version: '>= 1.16'), dependency('zlib')]

# Each asset becomes a string literal in assets.h: page.css is PAGE_CSS.
assets = configuration_data()
foreach name : [
  'batch.css',
  'code.css',
  'common.js',
  'flame.css',
  'flame.js',
  'graphs.js',
  'page.css',
  'page.js',
  'source.js',
  'svg.js',
  'table.css',
  'trace.js',
]
  text = import('fs').read('assets' / name)
  foreach special : [['\\', '\\\\'], ['"', '\\"'], ['?', '\\?'], ['\n', '\\n']]
    text = text.replace(special[0], special[1])
  endforeach
  assets.set(name.underscorify().to_upper(), '"' + text + '"')
endforeach
configure_file(output: 'assets.h', configuration: assets)

subdir('core')
subdir('flame')
subdir('growth')
subdir('html')
subdir('text')
subdir('export')
