core_sources += files(
  'lw-apertures.c',
  'lw-memory.c',
  'lw-pages.c',
)
