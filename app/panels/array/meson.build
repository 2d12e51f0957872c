panels_sources += files(
  'lw-array-panel.c',
  'lw-array-view.c',
  'lw-compare-bar.c',
  'lw-line-plot.c',
  'lw-partition-bar.c',
)
