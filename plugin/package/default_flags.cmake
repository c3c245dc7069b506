# Changes only the default of CMAKE_CXX_FLAGS_RELEASE. The files that gain from -O3 ask for it.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE_INIT "${CMAKE_CXX_FLAGS_RELEASE_INIT}")
