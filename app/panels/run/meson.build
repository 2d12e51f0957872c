panels_sources += files(
  'lw-breakpoint-dialog.c',
  'lw-breakpoints-panel.c',
  'lw-call-stack-panel.c',
  'lw-log-panel.c',
  'lw-output-panel.c',
  'lw-signals-panel.c',
  'lw-terminal-panel.c',
  'lw-terminal.c',
)
