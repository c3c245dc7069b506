cmake_minimum_required(VERSION 3.21)
project(loaded_law LANGUAGES C CXX)
find_package(dealpinn REQUIRED)

add_library(eyring MODULE eyring.cc)
target_link_libraries(eyring PRIVATE dealpinn::dealpinn)
configure_file(channel.prm channel.prm COPYONLY)
