core_sources += files('lw-evidence.c')
