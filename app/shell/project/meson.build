shell_sources += files(
  'lw-browse-button.c',
  'lw-configuration-chooser.c',
  'lw-configuration-editor.c',
  'lw-configurations-dialog.c',
  'lw-form.c',
  'lw-new-project-dialog.c',
  'lw-window-state.c',
)
