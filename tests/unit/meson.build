unit_tests = [
  'array',
  'build',
  'expression',
  'filter',
  'footprint',
  'grid',
  'lanes',
  'mi',
  'project',
  'stepper',
  'vscode',
]
