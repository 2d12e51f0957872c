cli_sources = files('lw-headless.c', 'lw-pty.c', 'main.c')
