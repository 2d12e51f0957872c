# Lanewise itself has these too.
agent_shared_sources = files(
  'lw-agent-files.c',
  'lw-agent-spawn.c',
  'lw-buffer.c',
  'lw-dump-scan.c',
  'lw-exec-tracer.c',
  'lw-exec.c',
  'lw-hmac.c',
  'lw-message.c',
  'lw-mux.c',
  'lw-rendezvous.c',
)

# Linked statically, it runs with any C library, or none.
agent = executable(
  'lanewise-agent',
  agent_shared_sources,
  'lw-agent.c',
  'lw-launch-folder.c',
  'lw-launch.c',
  'lw-rank.c',
  'main.c',
  include_directories: app_include,
  c_args: ['-O2', '-g0', '-fno-sanitize=all', '-fno-profile-arcs', '-fno-lto'],
  link_args: ['-static', '-s', '-fno-sanitize=all', '-Wl,--gc-sections'],
  override_options: ['b_sanitize=none', 'b_pie=false', 'b_coverage=false'],
)

# A resource cannot depend on a program directly. The sources are for other architectures.
agent_resources = gnome.compile_resources(
  'agent',
  'agent.gresource.xml',
  c_name: 'lw_agent',
  dependencies: custom_target(output: 'agent.bin', input: agent, command: ['cp', '@INPUT@', '@OUTPUT@']),
)
