project('shop', 'cpp', 'cuda')

prices = static_library('prices', 'prices.cpp')
executable('audit', 'audit.cpp', link_with: prices)
executable('checkout', 'checkout.cpp', 'discount.cu', link_with: prices)
