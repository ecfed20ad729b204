# The built-in chain starts from the Aptos framework's bytecode, which is not kept in this
# repository: scripts/fetch-framework unpacks it from a pinned package. The library looks for it
# beside the program in the build folder, and under share/ once installed.
framework_source = meson.project_source_root() / get_option('framework')

if fs.exists(framework_source / '0x1.json')
  foreach name : ['0x1.json', '0x3.json', '0x4.json']
    configure_file(
      input: framework_source / name,
      output: name,
      copy: true,
      install_dir: framework_dir,
    )
  endforeach
  if fs.exists(framework_source / 'LICENSE')
    install_data(framework_source / 'LICENSE', install_dir: framework_dir)
  endif
else
  warning('No built-in chain: run scripts/fetch-framework, then `meson setup --reconfigure`')
endif
