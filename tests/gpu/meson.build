gpu_tests = [
  'array',
  'attach',
  'breakpoints',
  'freeze',
  'memory',
  'new_project',
  'python',
  'remote',
  'stepping',
  'values',
  'values_from_host',
  'warp_watch',
]
