gpu_tests = [
  'attach',
  'new_project',
  'python',
  'remote',
  'values',
  'values_from_host',
]
