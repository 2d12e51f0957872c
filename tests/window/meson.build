window_tests = [
  'bad_input',
]
