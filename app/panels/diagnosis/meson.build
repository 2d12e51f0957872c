panels_sources += files(
  'lw-checker-panel.c',
  'lw-diagnosis-panel.c',
  'lw-launch-details.c',
  'lw-wait-graph.c',
)
