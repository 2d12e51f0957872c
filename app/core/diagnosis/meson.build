core_sources += files(
  'lw-bulk-copies.c',
  'lw-candidate-warps.c',
  'lw-diagnosis.c',
  'lw-fault-analysis.c',
  'lw-fault-text.c',
  'lw-faulting-threads.c',
  'lw-groups.c',
  'lw-lane-results.c',
  'lw-predicted-warps.c',
  'lw-replay.c',
  'lw-report.c',
)
