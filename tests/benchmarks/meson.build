benchmarks = [
  'cuda_info',
  'editor',
  'lanes',
  'memory',
  'stepping',
  'variables',
]
