fuzzers = [
  'expression',
  'launch-json',
  'project-text',
  'project',
]
