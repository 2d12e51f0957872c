core_sources += files(
  'lw-line-tracker.c',
  'lw-session.c',
  'lw-staleness.c',
)
