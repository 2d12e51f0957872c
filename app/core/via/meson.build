core_sources += files(
  'lw-bootstrap.c',
  'lw-prompts.c',
  'lw-via-command.c',
  'lw-via.c',
  'lw-vias.c',
)
