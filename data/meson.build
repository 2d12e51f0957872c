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

metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'metainfo',
)

mime_file = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'mime/packages',
)

doc_dir = get_option('datadir') / 'doc/lanewise'
install_subdir('../docs', install_dir: doc_dir, strip_directory: true)
# So that Help > Manual works in the build tree.
built_docs = meson.project_build_root() / 'share/doc'
run_command('mkdir', '-p', built_docs, check: true)
run_command('ln', '-sfn', meson.project_source_root() / 'docs', built_docs / 'lanewise', check: true)
install_man(
  configure_file(
    input: 'lanewise.1.in',
    output: 'lanewise.1',
    configuration: {'VERSION': meson.project_version(), 'DOCDIR': get_option('prefix') / doc_dir},
  ),
)
install_symlink(
  'lanewise-cli.1',
  pointing_to: 'lanewise.1',
  install_dir: get_option('mandir') / 'man1',
)

# A system that lacks one of these programs keeps no such cache.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)

validators = {
  'desktop': ['desktop-file-validate', desktop_file],
  'appstream': ['appstreamcli', ['validate', '--no-net', '--explain', metainfo_file]],
  'schema': ['glib-compile-schemas', ['--strict', '--dry-run', meson.current_source_dir()]],
}
foreach name, validator : validators
  program = find_program(validator[0], required: false)
  if program.found()
    test(name, program, args: validator[1], suite: 'data')
  endif
endforeach
test('mime', find_program('../build-aux/validate-mime'), args: mime_file, suite: 'data')
