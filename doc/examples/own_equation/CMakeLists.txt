cmake_minimum_required(VERSION 3.21)
project(own_equation LANGUAGES C CXX)
find_package(dealpinn REQUIRED)

add_executable(own_equation own_equation.cc)
target_link_libraries(own_equation PRIVATE dealpinn::dealpinn)
