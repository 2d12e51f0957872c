benchmarks = [
  'cuda_info',
  'memory',
  'variables',
]
