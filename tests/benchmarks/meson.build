benchmarks = [
  'cuda_info',
  'editor',
  'memory',
  'variables',
]
