fuzzers = [
  'assignments',
  'command',
  'expression',
  'filter',
  'focus',
  'launch-json',
  'mi',
  'npy',
  'project',
  'project-text',
  'sanitizer',
  'sass',
]
