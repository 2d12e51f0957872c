fuzzers = [
  'launch-json',
  'project-text',
  'project',
]
