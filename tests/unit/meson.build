unit_tests = [
  'array',
  'build',
  'expression',
  'lanes',
  'mi',
  'project',
  'vscode',
]
