fuzzers = [
  'expression',
  'launch-json',
  'mi',
  'npy',
  'project',
  'project-text',
]
