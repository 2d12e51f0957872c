unit_tests = [
  'array',
  'build',
  'expression',
  'lanes',
  'project',
  'vscode',
]
