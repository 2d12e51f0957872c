fuzzers = [
  'expression',
  'filter',
  'focus',
  'launch-json',
  'mi',
  'npy',
  'project',
  'project-text',
]
