gpu_tests = [
  'attach',
  'python',
  'remote',
  'values',
  'values_from_host',
]
