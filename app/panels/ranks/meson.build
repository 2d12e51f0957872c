panels_sources += files(
  'lw-merged-stack-view.c',
  'lw-rank-table.c',
  'lw-rank-watch-panel.c',
  'lw-ranks-panel.c',
)
