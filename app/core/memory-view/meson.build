core_sources += files(
  'lw-byte-history.c',
  'lw-cell-format.c',
  'lw-memory-json.c',
  'lw-memory-model.c',
  'lw-memory-rows.c',
  'lw-memory-source.c',
  'lw-memory-text.c',
)
