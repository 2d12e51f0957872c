core_sources += files(
  'lw-host-stack.c',
  'lw-preload.c',
  'lw-recording-file.c',
  'lw-recording-parse.c',
  'lw-recording-search.c',
  'lw-recording-symbols.c',
  'lw-recording-text.c',
  'lw-recording.c',
  'lw-symbolizer.c',
)
