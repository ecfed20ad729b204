foreach name : ['lsp', 'neovim']
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: 'e2e',
    depends: movegas,
    kwargs: test_settings,
  )
endforeach
