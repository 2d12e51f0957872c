dock_sources = files(
  'lw-dock-area.c',
  'lw-dock-float.c',
  'lw-dock-group.c',
  'lw-dock-layout.c',
  'lw-dock-site.c',
  'lw-dock-split.c',
  'lw-dock-tab.c',
  'lw-dock-tree.c',
)
