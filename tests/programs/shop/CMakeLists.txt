cmake_minimum_required(VERSION 3.18)
project(shop LANGUAGES CXX CUDA)

add_library(prices STATIC prices.cpp)
add_executable(audit audit.cpp)
add_executable(checkout checkout.cpp discount.cu)
target_link_libraries(audit prices)
target_link_libraries(checkout prices)
