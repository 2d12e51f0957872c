benchmarks = [
  'cuda_info',
  'editor',
  'faults',
  'history',
  'lanes',
  'memory',
  'real_kernels',
  'recorder',
  'scaling',
  'stepping',
  'variables',
  'window',
]
