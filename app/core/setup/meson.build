core_sources += files(
  'lw-setup.c',
)
