mi_sources = files(
  'lw-mi-process.c',
  'lw-mi-quote.c',
  'lw-mi-record.c',
  'lw-mi-value.c',
)
