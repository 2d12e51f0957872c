unit_tests = [
  'array',
  'build',
  'expression',
  'filter',
  'lanes',
  'mi',
  'project',
  'vscode',
]
