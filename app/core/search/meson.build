core_sources += files(
  'lw-build-errors.c',
  'lw-find-results.c',
  'lw-spot.c',
  'lw-text-search.c',
  'lw-trail.c',
)
