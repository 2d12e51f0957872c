benchmarks = [
  'cuda_info',
  'editor',
  'faults',
  'lanes',
  'memory',
  'scaling',
  'stepping',
  'variables',
  'window',
]
