core_sources += files(
  'lw-awaited.c',
  'lw-groups.c',
  'lw-hang-barriers.c',
  'lw-hang-cluster.c',
  'lw-hang-grid.c',
  'lw-hang-memory.c',
  'lw-hang-patterns.c',
  'lw-hang-polls.c',
  'lw-hang-report.c',
  'lw-hang-sources.c',
  'lw-hang.c',
  'lw-hang-watch.c',
)
