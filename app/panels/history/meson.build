panels_sources += files(
  'lw-compare-panel.c',
  'lw-timeline-paint.c',
  'lw-timeline-panel.c',
  'lw-timeline-view.c',
)
