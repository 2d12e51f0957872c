shell_sources = files(
  'lw-application.c',
  'lw-click-guard.c',
  'lw-window-script.c',
  'main.c',
)

subdir('features')
subdir('help')
subdir('project')
subdir('targets')
subdir('window')
