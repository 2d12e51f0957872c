fuzzers = [
  'expression',
  'launch-json',
  'npy',
  'project',
  'project-text',
]
