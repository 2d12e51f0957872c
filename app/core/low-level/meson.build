core_sources += files(
  'lw-console-edit.c',
  'lw-console-input.c',
  'lw-console.c',
  'lw-disassembly.c',
  'lw-listing.c',
  'lw-registers.c',
)
