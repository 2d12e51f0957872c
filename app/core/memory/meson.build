core_sources += files(
  'lw-allocations.c',
  'lw-apertures.c',
  'lw-memory.c',
  'lw-pages.c',
)
