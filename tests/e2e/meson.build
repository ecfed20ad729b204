e2e_tests = [
]

foreach name : e2e_tests
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: 'e2e',
    depends: movegas,
    kwargs: test_settings,
  )
endforeach
