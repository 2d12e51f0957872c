panels_sources += files(
  'lw-access-diagram.c',
  'lw-access-view.c',
  'lw-source-layer.c',
  'lw-strip-layer.c',
  'lw-value-layer.c',
  'lw-warp-grid-input.c',
  'lw-warp-grid-paint.c',
  'lw-warp-grid.c',
  'lw-warp-watch-panel.c',
)
