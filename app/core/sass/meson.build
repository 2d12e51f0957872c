core_sources += files(
  'lw-barrier.c',
  'lw-flow.c',
  'lw-fork.c',
  'lw-liveness.c',
  'lw-opcode.c',
  'lw-sass-access.c',
  'lw-sass-math.c',
  'lw-sass.c',
)
