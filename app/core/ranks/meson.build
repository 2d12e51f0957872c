core_sources += files(
  'lw-merged-stack.c',
  'lw-rank-groups.c',
  'lw-rank.c',
  'lw-ranks.c',
)
