gpu_tests = [
]
