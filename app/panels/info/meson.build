panels_sources += files(
  'lw-bookmark-popover.c',
  'lw-cuda-info-panel.c',
  'lw-focus-picker.c',
  'lw-info-table-columns.c',
  'lw-info-table-menu.c',
  'lw-info-table.c',
  'lw-lanes-cell.c',
  'lw-threads-panel.c',
)
