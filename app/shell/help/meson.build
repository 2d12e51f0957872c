shell_sources += files(
  'lw-manual.c',
  'lw-markdown.c',
  'lw-setup-dialog.c',
  'lw-shortcuts.c',
)
