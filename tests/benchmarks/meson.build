benchmarks = [
  'cuda_info',
  'editor',
  'faults',
  'history',
  'lanes',
  'memory',
  'scaling',
  'stepping',
  'variables',
  'window',
]
