dock_sources = files(
  'lw-dock-area.c',
)
