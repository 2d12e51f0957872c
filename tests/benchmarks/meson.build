benchmarks = [
  'variables',
]
