gpu_tests = [
  'array',
  'attach',
  'memory',
  'new_project',
  'python',
  'remote',
  'values',
  'values_from_host',
]
