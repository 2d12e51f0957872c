fuzzers = [
  'expression',
  'launch-json',
  'project',
  'project-text',
]
