test(
  'browser',
  executable('test_browser', 'test_browser.c', dependencies: test_dep),
  suite: 'browser',
  kwargs: test_settings,
)
