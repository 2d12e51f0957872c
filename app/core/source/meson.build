core_sources += files(
  'lw-compiled-file.c',
  'lw-compiled-files.c',
  'lw-draft.c',
  'lw-file-search.c',
  'lw-generated-sources.c',
  'lw-line-table.c',
  'lw-object-sources.c',
  'lw-source-lines.c',
  'lw-source-map.c',
  'lw-source-search.c',
)
