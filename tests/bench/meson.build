# Run these with `meson test -C build --benchmark -v`.
benchmark('render', executable('bench_render', 'bench_render.c', dependencies: test_dep), timeout: 900)
