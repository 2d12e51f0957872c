core_sources += files(
  'lw-greeting.c',
  'lw-launcher.c',
  'lw-line-tracker.c',
  'lw-live-python.c',
  'lw-live-rank.c',
  'lw-merged-log.c',
  'lw-session.c',
  'lw-shared-gpus.c',
  'lw-staleness.c',
  'lw-world-moves.c',
  'lw-world-news.c',
  'lw-world.c',
)
