# The demo's kernel is one that the tests check. Its dumps are of four stops of one run.
demo_dumps = []
foreach name : ['demo-1', 'demo-2', 'demo-3', 'demo-4']
  demo_dumps += custom_target(
    input: meson.project_source_root() / 'tests/dumps' / name + '.nvcudmp.xz',
    output: name + '.nvcudmp',
    command: [find_program('xz'), '--decompress', '--stdout', '@INPUT@'],
    capture: true,
  )
endforeach

demo_resources = gnome.compile_resources(
  'demo',
  'demo.gresource.xml',
  source_dir: ['.', '../../tests/programs'],
  dependencies: demo_dumps,
  c_name: 'lw_demo',
)

# The demo compiles this where it runs. Here it meets the warnings and the linter.
executable('demo-host', 'host.c')
