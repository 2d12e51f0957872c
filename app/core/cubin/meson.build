core_sources += files(
  'lw-cubin-variables.c',
  'lw-cubin.c',
  'lw-cursor.c',
  'lw-debug-info.c',
  'lw-disassembler.c',
  'lw-inline-calls.c',
  'lw-kernel-info.c',
  'lw-module-data.c',
  'lw-ptx.c',
  'lw-register-map.c',
  'lw-unwind.c',
)
