shell_sources += files(
  'lw-attach-dialog.c',
  'lw-inputs-dialog.c',
  'lw-remote-dialog.c',
  'lw-via-dialog.c',
  'lw-via-question.c',
)
