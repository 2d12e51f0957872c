core_sources += files(
  'lw-asan.c',
  'lw-core-file.c',
  'lw-dump-file.c',
  'lw-elf-file.c',
  'lw-elf.c',
  'lw-gpu-generation.c',
  'lw-gpu-types.c',
  'lw-process.c',
  'lw-python.c',
  'lw-target.c',
  'lw-tool.c',
  'lw-toolkit.c',
)
