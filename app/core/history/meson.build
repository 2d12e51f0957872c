core_sources += files(
  'lw-compared-variables.c',
  'lw-comparison.c',
  'lw-goal.c',
  'lw-lane-recorder.c',
  'lw-parting.c',
  'lw-step-until.c',
  'lw-timeline.c',
)
