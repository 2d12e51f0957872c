shell_sources += files(
  'lw-setup-dialog.c',
  'lw-shortcuts.c',
)
