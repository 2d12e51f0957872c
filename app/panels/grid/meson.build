panels_sources += files(
  'lw-grid-map.c',
  'lw-grid-watch-panel.c',
)
