panels_sources += files(
  'lw-locals-panel.c',
  'lw-quick-watch.c',
  'lw-value-tip.c',
  'lw-variable-actions.c',
  'lw-variable-cells.c',
  'lw-variable-view.c',
  'lw-watch-panel.c',
)
