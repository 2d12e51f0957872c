core_sources += files(
  'lw-asan-watch.c',
  'lw-checker.c',
  'lw-finding.c',
  'lw-findings.c',
  'lw-sanitizer-output.c',
  'lw-sanitizer-version.c',
  'lw-sanitizer.c',
)
