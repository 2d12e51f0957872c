app_include = include_directories('.')

subdir('agent')
subdir('recorder')
subdir('mi')
subdir('core')
subdir('cli')
subdir('dock')
subdir('panels')
subdir('shell')

# Without GTK among its dependencies, the core cannot come to use it.
core_deps = [gio_dep, json_dep, jsonrpc_dep, math_dep, uchardet_dep, demangler_dep] + elf_deps
core_dep = declare_dependency(
  link_with: static_library('core', agent_shared_sources, mi_sources, core_sources, dependencies: core_deps),
  include_directories: app_include,
  dependencies: core_deps,
)

core_resources = [
  agent_resources,
  demo_resources,
  recorder_resources,
  gnome.compile_resources('core', 'core.gresource.xml', c_name: 'lw_core'),
]

lanewise_cli = executable(
  'lanewise-cli',
  cli_sources,
  core_resources,
  dependencies: core_dep,
  install: true,
)

lanewise = executable(
  'lanewise',
  dock_sources,
  panels_sources,
  shell_sources,
  data_resources,
  core_resources,
  gnome.compile_resources('app', 'app.gresource.xml', c_name: 'lw_app'),
  dependencies: [core_dep, ui_deps],
  install: true,
)
