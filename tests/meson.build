subdir('unit')
subdir('fuzz')
subdir('window')
subdir('gpu')
subdir('benchmarks')

python = find_program('python3')
runner = files('run.py')
emulator = executable('emulate', 'unit/emulate.c', dependencies: core_dep)
built = [lanewise, lanewise_cli, emulator, schemas, catalogues]
test_env = {
  'LANEWISE': lanewise.full_path(),
  'LANEWISE_TEST_EMULATOR': emulator.full_path(),
  'LANEWISE_TEST_CACHE': meson.current_build_dir() / 'cache',
  'PYTHONDONTWRITEBYTECODE': '1',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

# Only the slow unwinder sees through GLib, which has no frame pointers.
unit_env = test_env + {
  'ASAN_OPTIONS': 'fast_unwind_on_malloc=0',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=@0@/leaks.supp'.format(meson.current_source_dir()),
}

helpers = {'stepper': ['unit/simulated-gpu.c'], 'sweep': ['unit/simulated-grid.c']}
foreach name : unit_tests
  sources = ['unit/test-@0@.c'.format(name)] + helpers.get(name, [])
  program = executable('test-' + name, sources, dependencies: core_dep)
  test(name, program, suite: 'unit', protocol: 'tap', env: unit_env, depends: schemas, timeout: 120)
endforeach

foreach name : fuzzers
  source = 'fuzz/fuzz-@0@.c'.format(name)
  if get_option('libfuzzer')
    executable('fuzz-' + name, source, dependencies: core_dep, link_args: '-fsanitize=fuzzer')
  else
    program = executable('fuzz-' + name, source, 'fuzz/mutate.c', dependencies: core_dep)
    test(name, program, args: name, suite: 'fuzz', protocol: 'tap', env: test_env, timeout: 300)
  endif
endforeach

# Debuggers that share a GPU slow each other, and sometimes hang.
foreach suite, names : {'window': window_tests, 'gpu': gpu_tests}
  foreach name : names
    test(
      name,
      python,
      args: [runner, '@0@.test_@1@'.format(suite, name)],
      suite: suite,
      protocol: 'tap',
      env: test_env,
      depends: built,
      is_parallel: suite != 'gpu',
      timeout: 1200,
    )
  endforeach
endforeach

foreach name : benchmarks
  benchmark(
    name,
    python,
    args: [runner, 'benchmarks.bench_' + name],
    protocol: 'tap',
    env: test_env,
    depends: built,
    verbose: true,
    timeout: 1200,
  )
endforeach
