panels_sources += files(
  'lw-console-panel.c',
  'lw-disassembly-panel.c',
  'lw-registers-panel.c',
)
