benchmarks = [
  'cuda_info',
  'editor',
  'faults',
  'history',
  'lanes',
  'memory',
  'real_kernels',
  'scaling',
  'stepping',
  'variables',
  'window',
]
