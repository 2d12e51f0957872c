panels_sources += files(
  'lw-cell-grid-input.c',
  'lw-cell-grid.c',
  'lw-memory-panel.c',
  'lw-memory-view.c',
  'lw-memory-widgets.c',
)
