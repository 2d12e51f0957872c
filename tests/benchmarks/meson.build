benchmarks = [
  'cuda_info',
  'editor',
  'lanes',
  'memory',
  'variables',
]
