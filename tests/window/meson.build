window_tests = [
  'bad_input',
  'docking',
  'targets',
]
