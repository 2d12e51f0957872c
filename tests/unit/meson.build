unit_tests = [
  'build',
  'expression',
  'project',
  'vscode',
  'lanes',
]
