# The demo's kernel and dump are those that the tests check.
demo_dump = custom_target(
  input: meson.project_source_root() / 'tests/dumps/diverge-low.nvcudmp.xz',
  output: 'diverge.nvcudmp',
  command: [find_program('xz'), '--decompress', '--stdout', '@INPUT@'],
  capture: true,
)

demo_resources = gnome.compile_resources(
  'demo',
  'demo.gresource.xml',
  source_dir: ['.', '../../tests/programs'],
  dependencies: demo_dump,
  c_name: 'lw_demo',
)

# The demo compiles this where it runs. Here it meets the warnings and the linter.
executable('demo-host', 'host.c')
