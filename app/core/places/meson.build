core_sources += files(
  'lw-gpu-code.c',
  'lw-locator-lines.c',
  'lw-locator-waits.c',
  'lw-locator.c',
)
