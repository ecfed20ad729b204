# A project of its own, which finds the installed library through pkg-config.
project('movegas-examples', 'c', default_options: ['c_std=c17', 'warning_level=2'])

movegas = dependency('movegas')
foreach name : ['bare_vm', 'instruction_hook', 'monitor', 'storage_hook']
  executable(name, name + '.c', dependencies: movegas)
endforeach
executable('budgets', 'budgets.c', dependencies: [movegas, dependency('cmocka')])
