benchmarks = [
  'memory',
  'variables',
]
