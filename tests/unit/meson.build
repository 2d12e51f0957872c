unit_tests = [
  'build',
  'expression',
  'lanes',
  'project',
  'vscode',
]
