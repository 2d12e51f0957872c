core_sources += files(
  'lw-block-scan.c',
  'lw-grid-layout.c',
  'lw-grid-text.c',
  'lw-grid-values.c',
  'lw-grid-watch-json.c',
  'lw-grid-watch.c',
  'lw-thread-search.c',
)
