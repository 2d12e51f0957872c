benchmarks = [
  'cuda_info',
  'editor',
  'lanes',
  'memory',
  'scaling',
  'stepping',
  'variables',
  'window',
]
