core_sources += files(
  'lw-rank-stacks.c',
  'lw-rank-watch-json.c',
  'lw-rank-watch.c',
  'lw-world-model.c',
)
