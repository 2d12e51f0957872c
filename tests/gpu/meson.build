gpu_tests = [
  'attach',
  'python',
  'remote',
]
