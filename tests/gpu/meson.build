gpu_tests = [
  'array',
  'attach',
  'memory',
  'breakpoints',
  'freeze',
  'new_project',
  'python',
  'remote',
  'stepping',
  'values',
  'values_from_host',
  'warp_watch',
]
