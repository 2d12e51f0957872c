# It runs inside the user's program. So it takes no sanitizer, and has no lines for a step to end in
# and no local names for a breakpoint to match. Older versions of glibc keep dlopen() in libdl.
in_target = {
  'include_directories': app_include,
  'c_args': ['-O2', '-g0', '-fno-sanitize=all', '-fno-profile-arcs', '-fno-lto'],
  'link_args': ['-s', '-fno-sanitize=all', '-Wl,-z,now,--no-as-needed', '-l:libdl.so.2'],
  'gnu_symbol_visibility': 'hidden',
}

recorder = shared_module(
  'lanewise-recorder',
  'lw-cfi.c',
  'lw-compact.c',
  'lw-driver.c',
  'lw-file.c',
  'lw-hooks-code.c',
  'lw-hooks-context.c',
  'lw-hooks-graph.c',
  'lw-hooks-launch.c',
  'lw-hooks-memory.c',
  'lw-interpose.c',
  'lw-map.c',
  'lw-python-frames.c',
  'lw-recorder.c',
  'lw-stack.c',
  kwargs: in_target,
)

link_sources = files('lw-link.c')

capture_library = shared_module(
  'lanewise-capture',
  'lw-captured-exec.c',
  'lw-captured-python.c',
  'lw-captured-signals.c',
  'lw-captured.c',
  link_sources,
  objects: recorder.extract_all_objects(recursive: false),
  kwargs: in_target,
)

# A resource cannot depend on a library directly.
copies = []
foreach name, library : {'recorder.bin': recorder, 'capture.bin': capture_library}
  copies += custom_target(output: name, input: library, command: ['cp', '@INPUT@', '@OUTPUT@'])
endforeach

recorder_resources = gnome.compile_resources(
  'recorder',
  'recorder.gresource.xml',
  c_name: 'lw_recorder',
  dependencies: copies,
)
