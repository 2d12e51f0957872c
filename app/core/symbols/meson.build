core_sources += files(
  'lw-clangd-keeper.c',
  'lw-clangd.c',
  'lw-compile-commands.c',
  'lw-navigator.c',
  'lw-source-text.c',
  'lw-symbol-index.c',
  'lw-symbol-reader.c',
  'lw-text-definitions.c',
)
