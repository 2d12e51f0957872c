core_sources += files(
  'lw-array-export.c',
  'lw-array-json.c',
  'lw-array-layout.c',
  'lw-array-model.c',
  'lw-array-owners.c',
  'lw-array-reader.c',
  'lw-array-selection.c',
  'lw-array-statistics.c',
  'lw-array-text.c',
  'lw-array.c',
  'lw-npy.c',
  'lw-shape.c',
)
