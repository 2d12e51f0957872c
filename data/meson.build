data_resources = gnome.compile_resources('icons', 'icons.gresource.xml', c_name: 'lw_icons')

subdir('demo')

# Compiled here too, so that the program runs from the build tree.
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')

install_data(
  'icons' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)

gnome.post_install(glib_compile_schemas: true)
